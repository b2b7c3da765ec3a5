"""Builds small reports by hand, for tests of what reads them."""

from datetime import datetime, timedelta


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


def timed(case="blur", ns=1e6, status="pass", group=64, queues=1, workload="image", **more):
    """A workload's result at one point of a sweep. A pass has three steady rounds."""
    made = result(case, status, steady(ns, 3)) | {"work": 1e6, "unit": "pixels"}
    made |= {"id": f"{workload}/{case}/plain/wg={group}/q={queues}", "workload": workload}
    made |= {"work_group": [group], "queues": queues}
    return made | ({} if status == "pass" else {"time": None}) | more


def night(number):
    """When the run of that night of 2027 started."""
    return f"{datetime(2027, 1, 1, 2) + timedelta(days=number):%Y-%m-%dT%H:%M:%SZ}"
