"""clvet rank over many machines."""

import json
import random

from reports import device, report, timed

CASES = 6


def node(noise, slowness=1, card=None):
    """Machines differ by 1.5%, and each measurement by another 2%."""
    card = card or device()
    time_ns = 1e6 * slowness * noise.gauss(1, 0.015)
    results = [
        timed(f"c{case}", time_ns * noise.gauss(1, 0.02), device=card["id"])
        for case in range(CASES)
    ]
    return report(results, [card])


def nodes(count, **options):
    noise = random.Random(count)
    return [node(noise, **options) for _ in range(count)]


def rank(clvet, reports, *options):
    for number, each in enumerate(reports):
        clvet.write(f"nodes/{number}.json", each)
    outcome = clvet("rank", "nodes", "--json", *options)
    found = json.loads(outcome.out)
    return outcome.code, [(odd["file"], odd["kind"]) for odd in found["odd"]], found


def test_three_planted_among_a_thousand_and_no_others(clvet):
    reports = nodes(1000)
    reports[17]["results"][2] = timed("c2", status="wrong")
    reports[404] = node(random.Random(0), slowness=1.15)
    reports[850]["devices"] = [device(driver_version="0.9")]
    code, odd, _ = rank(clvet, reports)
    assert code == 1
    assert odd == [
        ("nodes/17.json", "failing"),
        ("nodes/404.json", "slower"),
        ("nodes/850.json", "driver"),
    ]
    out = clvet("rank", "nodes").out
    assert out.startswith("FAIL: 3 odd ones out among 1000 devices of 1 model, in 1000 reports\n")
    assert "0.9, where 999 of 1000 have 1.0" in out and len(out.splitlines()) < 20


def test_each_model_is_judged_by_its_own_kind_and_ranked_once(clvet):
    slow = device("acme/small", "Small", driver_version="5.0")
    code, odd, found = rank(clvet, nodes(8) + nodes(4, slowness=2, card=slow))
    assert (code, odd) == (0, [])
    assert [len(model["devices"]) for model in found["models"]] == [8, 4]
    assert [round(each["score"], 1) for each in found["ranking"]] == [1, 0.5]


def test_a_processor_that_another_driver_renames_is_the_same_model(clvet):
    reports = nodes(4, card=device("pocl/cpu", "pthread-Chip", driver_version="3.1", type="cpu"))
    reports[3]["devices"][0] = device("pocl/cpu", "cpu-Chip", driver_version="7.1", type="cpu")
    assert rank(clvet, reports)[1] == [("nodes/3.json", "driver")]
    reports[3]["host"]["cpu"] = "Another chip"
    assert rank(clvet, reports)[1] == []


def test_one_slow_case_counts_only_if_every_round_is_slow(clvet):
    reports = nodes(20)
    reports[5]["results"][1] = timed("c1", 1.4e6)
    _, odd, found = rank(clvet, reports)
    assert odd == [("nodes/5.json", "slower")] and "image/c1" in found["odd"][0]["detail"]
    assert rank(clvet, reports, "--threshold", 60)[1] == []
    reports[5]["results"][1]["time"]["rounds"][0]["device_ns"] = [1e6]
    assert rank(clvet, reports)[1] == []


def test_what_is_missing_is_odd(clvet):
    reports = nodes(8)
    for each in reports[1:]:
        each["devices"].append(device(id="acme/rocket#2"))
        each["results"] += [r | {"device": "acme/rocket#2"} for r in each["results"]]
    reports[1] = report([], [])
    reports[2]["complete"] = False
    reports[3]["results"][0] = timed("c0", status="skip")
    code, odd, _ = rank(clvet, reports)
    assert code == 1 and sorted(odd) == [(f"nodes/{n}.json", "missing") for n in range(4)]


def test_a_failure_on_every_machine_is_not_odd_but_fails(clvet):
    reports = nodes(3)
    for each in reports:
        each["results"][0] = timed("c0", status="wrong")
    code, odd, found = rank(clvet, reports)
    assert (code, odd, found["models"][0]["shared_failures"]) == (1, [], 1)


def test_a_damaged_file_is_named_and_the_rest_ranked(clvet):
    clvet.write("nodes/cut.json", "{")
    code, odd, found = rank(clvet, nodes(3))
    assert (code, odd) == (2, []) and "nodes/cut.json" in found["unreadable"][0]
    assert len(found["models"][0]["devices"]) == 3


def test_without_peers_the_verdict_names_the_leader(clvet):
    slow = device("acme/small", "Small")
    results = [
        timed(ns=4e6, device=slow["id"]),
        timed("b", status="wrong", device=slow["id"]),
    ]
    files = (
        clvet.write("a.json", report(results, [slow])),
        clvet.write("b.json", report([timed()])),
    )
    assert clvet("rank", *files).out.splitlines()[0] == (
        "RANKED: Rocket comes first of 2, at 4.00× the speed of the next; "
        "1 of the devices failed some results"
    )


def test_drivers_of_one_processor_are_named_and_are_not_peers(clvet):
    cpus = [
        device(f"pocl/cpu{suffix}", name, type="cpu", driver_version=version)
        for suffix, name, version in [("", "pthread-Chip", "3.1"), ("#2", "cpu-Chip", "7.1")]
    ]
    both = report([timed(ns=2e6, device="pocl/cpu"), timed(device="pocl/cpu#2")], cpus)
    one = report([timed(ns=2e6, device="pocl/cpu")], cpus[:1])
    both["host"]["cpu"] = one["host"]["cpu"] = "Chip"
    assert rank(clvet, [both, one])[:2] == (0, [])
    assert clvet("rank", "nodes").out.startswith("RANKED: Chip (Acme 7.1) comes first of 3")


def test_a_full_run_among_narrowed_ones_misses_nothing(clvet):
    narrowed = report([timed("c0"), timed("c0", group=7)])
    full = report([timed(f"c{case}") for case in range(CASES)])
    assert rank(clvet, [narrowed, narrowed, full])[1] == []
    assert rank(clvet, [narrowed, full, full])[1] == [("nodes/0.json", "missing")]
    other = report([each | {"case_fingerprint": "2"} for each in full["results"]])
    assert "other parameters" in rank(clvet, [other, full, full])[2]["odd"][0]["detail"]


def test_devices_are_not_all_slower_than_their_median(clvet):
    reports = [
        report([timed(ns=3e6 if group == slow else 1e6, group=group) for group in (1, 2, 3)])
        for slow in (1, 2, 3)
    ]
    (model,) = rank(clvet, reports)[2]["models"]
    assert [round(each["ratio"], 2) for each in model["devices"]] == [1, 1, 1]
