"""Reports made up for testing what reads them."""

from datetime import UTC, datetime, timedelta

FIRST_DAY = datetime(2027, 1, 1, 2, tzinfo=UTC)


def device(name="Card", driver="1.0", id="lab/card", **more):
    facts = {"id": id, "name": name, "type": "gpu", "platform": "Lab", "driver_version": driver}
    return facts | more


def result(case="blur", time_ns=1e6, status="pass", group=64, queues=1, workload="image", **more):
    """A pass has three rounds, within 0.2% of each other."""
    times = [round(time_ns * share) for share in (0.998, 1, 1.002)]
    rounds = [
        {"number": number, "host_ns": [time], "device_ns": [time], "blocks": [1]}
        for number, time in enumerate(times)
    ]
    timing = {"median_ns": times[1], "clock": "device", "rounds": rounds}
    return {
        "id": f"{workload}/{case}/tuned/wg={group}/q={queues}",
        "device": "lab/card",
        "workload": workload,
        "case": case,
        "variant": "tuned",
        "work_group": [group],
        "queues": queues,
        "status": status,
        "message": "" if status == "pass" else "element 7 is 3, not 4",
        "fingerprint": "kernel-a",
        "case_fingerprint": "input-a",
        "work": 1e6,
        "unit": "pixels",
        "time": timing if status == "pass" else None,
    } | more


def report(results, devices=None, day=0, host="lab1", **more):
    return {
        "format": 1,
        "complete": True,
        "started": f"{FIRST_DAY + timedelta(days=day):%Y-%m-%dT%H:%M:%SZ}",
        "tool": {"version": "1"},
        "host": {"name": host, "yardstick_ns": [1e6, 1e6]},
        "suite": {"name": "quick"},
        "devices": [device()] if devices is None else devices,
        "results": results,
    } | more
