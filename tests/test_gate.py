"""`ab` and `run --baseline` on a real driver, with faults planted on one side."""

import json

import pytest
from conftest import OCLGRIND, POCL, fault_settings


def suite(clvet, **settings):
    case = {"workload": "tonemap", "name": "small", "params": {"width": 64, "height": 32}}
    case |= {"defaults": False, "sweeps": [{"variants": ["plain"], "work_groups": [8, 16]}]}
    return clvet.write("suite.json", {"rounds": 0, "time_ms": 1, "cases": [case]} | settings)


def ab(clvet, file, *options, **faults):
    for side, fault in faults.items():
        options += tuple(f"--{side}-env={k}={v}" for k, v in fault_settings(fault).items())
    outcome = clvet("ab", POCL, POCL, file, "-o", "ab", "--json", *options)
    outcome.report = json.loads(outcome.out)
    again = clvet("compare", "ab/old.json", "ab/new.json", "--json")
    assert (again.code, again.out) == (outcome.code, outcome.out)
    return outcome


WRONG_AT_16 = {"kind": "drop-group", "local": 16}


def test_ab_names_a_new_failure_after_trying_again(clvet):
    outcome = ab(clvet, suite(clvet), new=WRONG_AT_16)
    good, bad = outcome.report["results"]
    assert (outcome.code, good["change"], bad["change"]) == (1, "unchanged", "newly failing")
    assert bad["old"]["attempts"] == bad["new"]["failures"] == 4
    mirrored = clvet("compare", "ab/new.json", "ab/old.json")
    assert mirrored.code == 1 and "ab/old.json is the old side" in mirrored.err
    assert f"clvet repro ab/new.json {bad['id']} --driver {POCL} -o repro" in mirrored.out
    assert "The run set CLVET_FAULT" in clvet("repro", "ab/new.json", "tonemap/small").out
    assert "drop-group" not in (clvet.directory / "ab/new.json").read_text()


def test_a_known_fault_that_spreads_is_tried_again_and_is_worse(clvet):
    few, more = ({"kind": "corrupt", "arg": 1, "local": 16, "bytes": size} for size in (4, 32))
    outcome = ab(clvet, suite(clvet), old=few, new=more)
    row = outcome.report["results"][1]
    assert (outcome.code, row["change"], row["new"]["attempts"]) == (1, "worse", 4)
    assert "with 8 wrong elements, not 1" in row["detail"]


def test_ab_alternates_in_shared_rounds(clvet):
    outcome = ab(clvet, suite(clvet, rounds=2), "--budget", 0, "--threshold", 7)
    assert outcome.report["paired"] and outcome.report["threshold_percent"] == 7
    for side in ("old", "new"):
        report = json.loads((clvet.directory / f"ab/{side}.json").read_text())
        rounds = report["results"][0]["time"]["rounds"]
        assert [(each["number"], len(each["blocks"]) % 2) for each in rounds] == [(1, 0), (2, 0)]
        assert report["side"] == side and len(report["host"]["yardstick_ns"]) == 2


def test_ab_fails_a_driver_that_lost_its_device(clvet):
    outcome = ab(clvet, suite(clvet), new={"kind": "no-device"})
    assert (outcome.code, outcome.report["counts"]["missing"]) == (1, 2)


def test_a_baseline_excuses_known_faults_and_what_is_left_out(clvet):
    file = suite(clvet)
    assert clvet.run(file, output="old.json", fault=WRONG_AT_16).code == 1
    known = clvet.run(file, "--baseline", "old.json", fault=WRONG_AT_16)
    assert known.code == 0 and "1 still failing" in known.out
    assert clvet.run(file, "--baseline", "old.json", "--work-groups", 8).code == 0
    assert clvet.run(file, "--baseline", "old.json", fault={"kind": "no-device"}).code == 1
    worse = clvet.run(file, "--baseline", "old.json", fault={"kind": "crash", "local": 16})
    assert worse.code == 1 and "1 worse" in worse.out

    unnamed = clvet("run", "--baseline", "old.json")
    assert unnamed.code == 2 and "suite.json" in unnamed.err
    before = (clvet.directory / "old.json").read_bytes()
    assert clvet("run", file, "--baseline", "old.json", "-o", "./old.json").code == 2
    assert (clvet.directory / "old.json").read_bytes() == before


def test_a_baseline_lends_its_options_and_its_devices_old_name(clvet):
    file = suite(clvet)
    old = clvet.run(file, "--work-groups", 8, "--seed", 5, "--device", "cpu").report
    old["suite"]["timeout_s"] = 500
    old["devices"][0]["name"] = "Former"
    old["suite"]["options"]["devices"] = ["former"]
    clvet.write("old.json", old)
    again = clvet.run(f"./{file}", "--baseline", "old.json", fault=WRONG_AT_16)
    assert again.report["suite"]["timeout_s"] == 500
    assert (again.code, again.report["suite"]["seed"], len(again.results)) == (0, 5, 1)

    assert clvet.run(file, "--baseline", "old.json", "--device", "nothing").code == 3
    clvet.write("cut.json", old | {"complete": False})
    assert clvet.run(file, "--baseline", "cut.json").code == 3
    old["suite"]["mesh"] = "part.stl"
    outcome = clvet.run(file, "--baseline", clvet.write("mesh.json", old))
    assert outcome.code == 2 and "--mesh" in outcome.err


@pytest.mark.parametrize("groups, code", [(None, 1), (8, 1), ("8,16", 0)])
def test_only_a_changed_sweep_excuses_a_result_that_left_the_suite(clvet, groups, code):
    run = ["smoke", "--driver", OCLGRIND]
    old = clvet.run(*run, "--only", "peak/lat*", "--work-groups", 8).report
    kept = old["results"][0]
    old["results"].append(kept | {"id": kept["id"].replace("latency", "later"), "case": "later"})
    options = ["--work-groups", groups] if groups else []
    outcome = clvet.run(*run, "--baseline", clvet.write("old.json", old), *options, "--json")
    assert (outcome.code, json.loads(outcome.out)["counts"]["missing"]) == (code, code)


def test_ab_on_no_device_leaves_no_reports(clvet):
    outcome = clvet("ab", POCL, POCL, suite(clvet), "--device", "gpu")
    assert outcome.code == 3 and "clvet-results" not in outcome.out
    assert not (clvet.directory / "clvet-results").exists()


def test_a_mistyped_driver_costs_no_earlier_report(clvet):
    clvet.write("ab/old.json", "earlier")
    assert clvet("ab", POCL, "typo.icd", "smoke", "-o", "ab").code == 2
    assert (clvet.directory / "ab/old.json").read_text() == "earlier"


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["ab", POCL], "too few"),
        (["ab", POCL, "missing.icd"], "missing.icd"),
        (["ab", POCL, POCL, "--new-env", "NAME"], "NAME=VALUE"),
        (["ab", POCL, POCL, "--threshold", "0"], "--threshold"),
        (["ab", POCL, POCL, "--budget", "nan"], "--budget"),
        (["ab", POCL, POCL, "--threshold", "inf"], "--threshold"),
        (["run", "--threshold", "5"], "need --baseline"),
        (["run", "--only", ""], "--only: the list is empty"),
        (["run", "--budget", "90"], "need --baseline"),
    ],
)
def test_bad_usage_is_explained(clvet, arguments, words):
    outcome = clvet(*arguments)
    assert outcome.code == 2 and words in outcome.err
