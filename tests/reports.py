"""Builds small reports by hand, for tests of what reads them."""


def device(id="acme/rocket", name="Rocket", **more):
    plain = {"id": id, "name": name, "platform": "Acme", "driver_version": "1.0", "type": "gpu"}
    return plain | more


def result(case="a", status="pass", rounds=None, device="acme/rocket", config="wg=auto", **more):
    """`rounds` has a time in nanoseconds for each round; without it, the result is a probe's."""
    made = {"id": f"work/{case}/plain/{config}/q=1", "device": device, "workload": "work"}
    made |= {"case": case, "variant": "plain", "status": status}
    made["message"] = "" if status == "pass" else f"it is {status}"
    if rounds is not None:
        times = [
            {"number": number, "host_ns": [ns], "device_ns": [ns], "blocks": [1]}
            for number, ns in enumerate(rounds, 1)
        ]
        made["time"] = {"median_ns": sorted(rounds)[len(rounds) // 2], "rounds": times}
        made |= {"unit": "items", "work": 1000, "fingerprint": "1", "case_fingerprint": "1"}
    return made | more


def report(results, devices=None, **more):
    head = {"format": 1, "complete": True, "started": "2027-01-02T16:00:00Z"}
    head |= {"suite": {"name": "quick"}, "host": {"yardstick_ns": [1e7, 1e7, 1e7]}}
    return head | {"devices": [device()] if devices is None else devices, "results": results} | more


def steady(ns, count=6):
    """Rounds that differ by a thousandth."""
    return [ns * (1 + (number % 3 - 1) / 1000) for number in range(count)]
