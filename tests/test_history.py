"""clvet history. tests/unit/shifts.c measures the method's rates on single series."""

import json
import random

import pytest
from reports import device, night, report, timed


def write(clvet, reports):
    """The names run against time, which alone must give the order."""
    for day, each in enumerate(reports):
        each["started"] = night(day)
        clvet.write(f"runs/{999 - day}.json", each)


def history(clvet, reports, *options):
    write(clvet, reports)
    outcome = clvet("history", "runs", "--json", *options)
    return outcome.code, json.loads(outcome.out)


def series(factors, cases=1, seed=1):
    noise = random.Random(seed)
    return [
        report([timed(f"c{case}", 1e6 * factor * noise.gauss(1, 0.02)) for case in range(cases)])
        for factor in factors
    ]


def outline(found):
    return [(c["change"], c["at"]["index"], c["regression"]) for c in found["changes"]]


def test_a_step_in_many_results_is_one_change_that_names_the_update(clvet):
    reports = series([1] * 120 + [1.05] * 80, cases=20)
    for later in reports[120:]:
        later["devices"] = [device(driver_version="2.0")]
        later["host"]["system"] = "Linux 7"
    code, found = history(clvet, reports)
    assert code == 1 and outline(found) == [("slower", 120, True)]
    (change,) = found["changes"]
    assert change["at"]["file"] == "runs/879.json" and change["before"]["index"] == 119
    assert change["set_up"] == [
        {"what": "driver", "old": "1.0", "new": "2.0"},
        {"what": "system", "old": "none", "new": "Linux 7"},
    ]
    assert [r["ratio"] for r in change["results"]] == pytest.approx([1.05] * 20, abs=0.012)

    lines = clvet("history", "runs").out.splitlines()
    assert lines[0] == "FAIL: 20 results regressed in 200 reports, 2027-01-01 to 2027-07-19"
    assert "2027-05-01 02:00: 20 results got slower on Rocket" in lines
    sparkline = lines[-1].split()[1]
    assert len(sparkline) == 32 and min(sparkline[:19]) > max(sparkline[20:])

    assert clvet("history", "runs", "--threshold", 8).code == 0
    for since, code in [("2027-05-01", 1), ("2027-05-01 02:00", 1), ("2027-05-01T02:01", 0)]:
        assert clvet("history", "runs", "--since", since).code == code, since
    assert "Rocket (accepted by --since)" in clvet("history", "runs", "--since", "2028-01-01").out


@pytest.mark.parametrize(
    "factors, changes",
    [
        ([1] * 60, []),
        ([1] * 30 + [2] + [1] * 28 + [2], []),
        ([1] * 57 + [1.3] * 3, [("slower", 57, True)]),
        ([1] * 30 + [0.8] * 30, [("faster", 30, False)]),
        ([1] * 20 + [1.3] * 20 + [1] * 20, [("faster", 40, False), ("slower", 20, False)]),
        ([1] * 20 + [1.5] * 20 + [1.2] * 20, [("slower", 20, True), ("faster", 40, False)]),
        ([1 + day / 400 for day in range(60)], [("crept slower", 59, True)]),
    ],
    ids=["flat", "outliers", "newest", "faster", "undone", "half undone", "creep"],
)
def test_shapes(clvet, factors, changes):
    code, found = history(clvet, series(factors, cases=5))
    assert outline(found) == changes
    assert code == any(regression for _, _, regression in changes)


def test_a_few_reports_at_two_speeds_prove_nothing_that_their_rounds_could_not(clvet):
    reports = series([1] * 4 + [2] * 4)
    assert history(clvet, reports)[0] == 1
    for each in reports:
        fast, _, slow = each["results"][0]["time"]["rounds"]
        fast["device_ns"], slow["device_ns"] = [1e6], [2e6]
    assert history(clvet, reports)[0] == 0


@pytest.mark.parametrize(
    "statuses, changes",
    [
        ("pass pass wrong", [("broke", 2, True)]),
        ("pass crash pass", [("recovered", 2, False), ("broke", 1, False)]),
        ("wrong wrong wrong", []),
        ("wrong crash crash", [("broke", 1, True)]),
        ("pass skip skip", [("broke", 1, True)]),
        ("pass absent absent", [("broke", 1, True)]),
        ("skip absent pass", [("recovered", 2, False)]),
    ],
)
def test_statuses(clvet, statuses, changes):
    reports = [
        report([timed("other")] + [timed(status=status)] * (status != "absent"))
        for status in statuses.split()
    ]
    code, found = history(clvet, reports)
    assert outline(found) == changes
    assert code == any(regression for _, _, regression in changes)


def test_a_device_that_vanishes_is_a_regression_but_other_runs_are_not(clvet):
    other = report([timed(device="acme/other")], [device("acme/other", "Other")])
    narrowed = report([timed("c1")], suite={"name": "quick", "options": {"only": ["image/c1"]}})
    first, second = series([1, 1], cases=2)
    code, found = history(clvet, [first, other, second, narrowed])
    assert (code, found["changes"]) == (0, [])
    code, found = history(clvet, [first, other, second, narrowed, report([], [])])
    assert code == 1 and {c["device"] for c in found["changes"]} == {"acme/rocket", "acme/other"}
    assert found["changes"][0]["results"][0]["new_status"] == "missing"


def test_a_renamed_device_keeps_its_history(clvet):
    reports = series([1] * 10 + [1.5] * 10)
    for later in reports[10:]:
        later["devices"] = [device("acme/rocket-pro", "Rocket Pro", driver_version="2.0")]
        later["results"][0]["device"] = "acme/rocket-pro"
    code, found = history(clvet, reports)
    assert code == 1 and outline(found) == [("slower", 10, True)]
    assert [change["what"] for change in found["updates"][0]["set_up"]] == ["device", "driver"]


def test_a_new_kernel_is_named_and_a_new_input_is_not_compared(clvet):
    reports = series([1] * 10 + [1.5] * 10)
    for later in reports[10:]:
        later["results"][0]["fingerprint"] = "kernel-b"
    (change,) = history(clvet, reports)[1]["changes"]
    assert change["set_up"] == [{"what": "kernel", "old": "1", "new": "kernel-b"}]
    for later in reports[10:]:
        later["results"][0]["case_fingerprint"] = "input-b"
    assert history(clvet, reports)[1]["changes"] == []
    assert "The parameters or input of 1 result changed" in clvet("history", "runs").out


def test_a_host_that_slowed_too_is_named(clvet):
    reports = series([1] * 10 + [1.5] * 10)
    for later in reports[10:]:
        later["host"]["yardstick_ns"] = [1.4e7, 1.4e7]
    (change,) = history(clvet, reports)[1]["changes"]
    assert change["set_up"] == [{"what": "host's yardstick", "old": "10.0 ms", "new": "14.0 ms"}]


def test_copies_of_an_outlier_are_still_one_report(clvet):
    reports = series([1] * 20 + [2])
    write(clvet, reports)
    for name in ("latest", "backup"):
        clvet.write(f"runs/{name}.json", reports[-1])
    code, found = history(clvet, reports)
    assert (code, found["reports"]) == (0, 21)


@pytest.mark.parametrize("factor, code", [(1, 2), (1.5, 1)])
def test_damaged_files_are_named_and_hide_nothing(clvet, factor, code):
    write(clvet, series([1] * 10 + [factor] * 10))
    damaged = {"cut": '{"format": 1, "res', "empty": "", "undated": report([], started="Monday")}
    for name, contents in damaged.items():
        clvet.write(f"runs/{name}.json", contents)
    outcome = clvet("history", "runs")
    assert outcome.code == code and "20 reports" in outcome.out
    for name in damaged:
        assert f"runs/{name}.json" in outcome.err and f"Left out: runs/{name}.json" in outcome.out


def test_what_proves_nothing_does_not_pass(clvet):
    assert history(clvet, series([1]))[0] == 3
    assert history(clvet, series([1, 1]) + [report([], complete=False)])[0] == 3


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["tmp"], "tmp: the directory holds no .json file"),
        (["a.json", "b.json"], "none of the files is a report; the first: a.json: No such file"),
        (["a.json", "--since", "May"], '--since: "May" is not a day'),
        (["a.json", "--threshold", "0"], "--threshold: expected a positive"),
    ],
)
def test_bad_usage(clvet, arguments, message):
    outcome = clvet("history", *arguments)
    assert outcome.code == 2 and message in outcome.err


@pytest.mark.parametrize("place", [0, 3, 10, 13])
def test_a_stray_report_with_two_drivers_hides_nothing(clvet, place):
    reports = series([1] * 7 + [1.1] * 6)
    for later in reports[7:]:
        later["devices"] = [device(driver_version="2.0")]
    pair = [device(), device("acme/rocket#2", driver_version="2.0")]
    results = [timed(f"s{case}", device=each["id"]) for each in pair for case in range(300)]
    reports.insert(place, report(results, pair, suite={"name": "full"}))
    code, found = history(clvet, reports)
    assert code == 1 and outline(found) == [("slower", 7 + (place < 7), True)]
    assert len(found["updates"]) == 1
    out = clvet("history", "runs").out
    assert "does not have Rocket (Acme, driver 2.0)" not in out
    assert ("(last timed on driver 1.0)" in out) == (place < 7)
