"""What `compare` and `rank` conclude from reports."""

import json
import math
import random

import numpy
import pytest
from reports import device, night, report, result, steady
from scipy import stats

PAIRED = [{"pairing": "p", "side": side} for side in ("old", "new")]


def compare(clvet, old, new, *options):
    files = clvet.write("old.json", old), clvet.write("new.json", new)
    outcome = clvet("compare", *files, *options)
    if outcome.code != 2:
        outcome.report = json.loads(clvet("compare", *files, *options, "--json").out)
    return outcome


@pytest.mark.parametrize(
    "before, after, change, code",
    [
        ("pass", "pass", "unchanged", 0),
        ("pass", "wrong", "newly failing", 1),
        ("skip", "error", "newly failing", 1),
        (None, "crash", "newly failing", 1),
        ("wrong", "crash", "worse", 1),
        ("pass", "skip", "missing", 1),
        ("pass", None, "missing", 1),
        ("wrong", None, "missing", 1),
        ("wrong", "wrong", "still failing", 0),
        ("crash", "wrong", "still failing", 0),
        ("wrong", "pass", "fixed", 0),
        ("wrong", "skip", "no longer offered", 0),
    ],
)
def test_changes_of_status(clvet, before, after, change, code):
    old, new = (report([result("z")] + ([result("a", s)] if s else [])) for s in (before, after))
    outcome = compare(clvet, old, new)
    assert outcome.code == code
    assert outcome.results["work/a/plain/wg=auto/q=1"]["change"] == change
    assert change == "unchanged" or f"1 {change}" in outcome.out.splitlines()[0]


def test_one_broken_kernel_is_one_finding(clvet):
    old, new = (
        report([result("z")] + [result(status=status, config=f"wg={n}") for n in range(40)])
        for status in ("pass", "wrong")
    )
    new["devices"][0]["driver_version"] = "2.0"
    outcome = compare(clvet, old, new)
    assert [finding["results"] for finding in outcome.report["findings"]] == [40]
    assert outcome.report["set_up"] == [{"what": "driver", "old": "1.0", "new": "2.0"}]
    assert outcome.out.startswith("FAIL: 40 newly failing") and outcome.out.count("repro ") == 1


def test_a_failure_that_comes_and_goes_has_its_count(clvet):
    flaky = result(status="wrong", check={"attempts": 7, "failures": 2})
    assert "wrong in 2 of 7 attempts" in compare(clvet, report([result()]), report([flaky])).out


@pytest.mark.parametrize(
    "ratio, options, speed, code",
    [
        (1.0, [], "same", 0),
        (1.02, [], "same", 0),
        (1.05, [], "slower", 1),
        (0.9, [], "faster", 0),
        (1.05, ["--threshold", 10], "same", 0),
    ],
)
def test_changes_of_speed(clvet, ratio, options, speed, code):
    old, new = (report([result(rounds=steady(ns))]) for ns in (1e6, 1e6 * ratio))
    outcome = compare(clvet, old, new, *options)
    (row,) = outcome.report["results"]
    assert (outcome.code, row["speed"]) == (code, speed)
    assert row["low"] < row["ratio"] == pytest.approx(ratio) and row["ratio"] < row["high"]


def test_noise_leaves_the_gate_undecided(clvet):
    noisy = report([result(rounds=[1e6, 1.06e6, 0.96e6])])
    outcome = compare(clvet, noisy, noisy)
    assert outcome.code == 4 and "settle it" in outcome.out


def test_a_slower_host_is_no_slower_driver(clvet):
    old, new = (report([result(rounds=steady(ns))], [device(type="cpu")]) for ns in (1e6, 1.2e6))
    assert compare(clvet, old, new).code == 1
    new["host"]["yardstick_ns"] = steady(1.15e7)
    assert compare(clvet, old, new).code == 4


@pytest.mark.parametrize("old_ns, new_ns, code", [(8e3, 9e3, 0), (8e3, 12e3, 1)])
def test_a_brief_launch_has_a_higher_threshold(clvet, old_ns, new_ns, code):
    outcome = compare(clvet, *(report([result(rounds=steady(ns))]) for ns in (old_ns, new_ns)))
    assert outcome.code == code and "too brief to show 3%" in outcome.out
    assert outcome.report["results"][0]["threshold_percent"] == pytest.approx(25, rel=0.01)


@pytest.mark.parametrize("delay_ns, code", [(10e3, 0), (250e3, 1)])
def test_slow_submission_shows_on_the_hosts_clock(clvet, delay_ns, code):
    old, new = (report([result(rounds=steady(60e3))]) for _ in range(2))
    for each in new["results"][0]["time"]["rounds"]:
        each["host_ns"][0] += delay_ns
    outcome = compare(clvet, old, new)
    assert (outcome.code, "by the host's clock" in outcome.out) == (code, code == 1)


@pytest.mark.parametrize("work, ns, speed", [(2000, 2e6, "same"), (500, 1e6, "slower")])
def test_work_sized_to_the_device_is_compared_by_rate(clvet, work, ns, speed):
    new = report([result(rounds=steady(ns), work=work)])
    outcome = compare(clvet, report([result(rounds=steady(1e6))]), new)
    assert outcome.report["results"][0]["speed"] == speed


def test_different_work_is_never_compared(clvet):
    new = report([result(rounds=steady(9e6), fingerprint="2")])
    outcome = compare(clvet, report([result(rounds=steady(1e6))]), new)
    (row,) = outcome.report["results"]
    assert (outcome.code, row["speed"], "ratio" in row) == (4, "different work", False)


@pytest.mark.parametrize("rounds", [2, 4, 5, 13, 60])
def test_paired_intervals_agree_with_scipy(clvet, rounds):
    generator = random.Random(rounds)
    times = [[1e6 * generator.lognormvariate(0, 0.05) for _ in range(rounds)] for _ in PAIRED]
    sides = (report([result(rounds=ns)], **side) for ns, side in zip(times, PAIRED, strict=True))
    (row,) = compare(clvet, *sides).report["results"]

    changes = [math.log(new / old) for old, new in zip(*times, strict=True)]
    kept = rounds - rounds // 5 * 2
    spread = stats.tvar(stats.mstats.winsorize(numpy.array(changes), (0.2, 0.2)).data) * (
        rounds - 1
    )
    error = math.sqrt(spread / (kept * (kept - 1)))
    interval = stats.t.interval(0.95, kept - 1, stats.trim_mean(changes, 0.2), error)
    assert [math.log(row["low"]), math.log(row["high"])] == pytest.approx(interval, rel=1e-7)


def on(*devices):
    return report([result(device=each["id"]) for each in devices], list(devices))


def test_a_renamed_device_is_matched(clvet):
    outcome = compare(clvet, on(device()), on(device("acme/rocket-ii", "Rocket II")))
    assert outcome.code == 0 and "Rocket II" in outcome.out


@pytest.mark.parametrize("name, slot", [("Rocket", {}), ("Other", {"pci_address": "0000:01:00.0"})])
def test_a_renamed_platform_keeps_its_device(clvet, name, slot):
    new = device("apex/rocket", name, platform="Apex", **slot)
    assert compare(clvet, on(device(**slot)), on(new)).code == 0


def test_cards_that_changed_slots_keep_their_partners(clvet):
    def cards(*slots):
        made = [device(n, n, pci_address=slot) for n, slot in zip("AB", slots, strict=True)]
        times = {"A": 1e6, "B": 9e6}
        return report([result(rounds=steady(ns), device=n) for n, ns in times.items()], made)

    outcome = compare(clvet, cards("0:1", "0:2"), cards("0:2", "0:1"))
    assert (outcome.code, outcome.report["counts"]["same"]) == (0, 2)


def test_a_failure_that_the_old_run_never_tried_is_no_regression(clvet):
    new = on(device(), device("x/y", "Y", platform="X"))
    new["results"][1] |= {"status": "wrong"}
    outcome = compare(clvet, on(device()), new)
    assert outcome.code == 0 and "1 failing, untried before" in outcome.out
    cut = report([result("z")], complete=False)
    assert compare(clvet, cut, report([result("z"), result(status="wrong")])).code == 3


def test_a_device_that_was_given_up_never_passes(clvet):
    both = report([result("z"), result(status="timeout")], [device(given_up=True)])
    outcome = compare(clvet, both, both)
    assert outcome.code == 3 and "hung too often" in outcome.out


def test_a_chosen_device_that_skipped_everything_is_not_tested(clvet):
    run = on(device(), device("x/y", "Y"))
    run["results"][1] |= {"status": "skip"}
    assert clvet("render", clvet.write("a.json", run)).out.startswith("PASS")
    run["suite"]["options"] = {"devices": ["gpu"]}
    assert clvet("render", clvet.write("a.json", run)).out.startswith("NOT TESTED")


def test_ambiguous_devices_are_paired_by_the_user(clvet):
    old, new = on(device("a", "A"), device("b", "B")), on(device("c", "C"), device("d", "D"))
    outcome = compare(clvet, old, new)
    assert outcome.code == 2 and "--pair a=c" in outcome.err
    assert compare(clvet, old, new, "--pair", "a=d").code == 0


def test_a_vanished_device_fails(clvet):
    twins = device(), device("acme/rocket#2")
    assert compare(clvet, on(*twins), on(twins[0])).code == 1
    assert compare(clvet, on(twins[0]), on()).code == 1


def test_nothing_in_common_is_no_pass(clvet):
    assert compare(clvet, report([result("a")]), report([result("b")])).code == 3
    assert compare(clvet, on(device()), on(device("x/y", "Y", platform="X"))).code == 3
    failing = report([result(status="wrong")])
    assert compare(clvet, failing, failing).code == 3


@pytest.mark.parametrize("side", [0, 1])
def test_an_incomplete_report_never_passes(clvet, side):
    sides = [report([result()], complete=number != side) for number in range(2)]
    outcome = compare(clvet, *sides)
    assert outcome.code == 3 and "incomplete" in outcome.out


@pytest.mark.parametrize(
    "contents, words",
    [
        ("", "empty"),
        (json.dumps(report([result()]))[:-30], "truncated"),
        ({"tests": []}, "not a clvet report"),
        ([1], "not a clvet report"),
        ("<html>", "not valid JSON"),
        (report([result()], format=2), "update clvet"),
        (report([result(status="fine")], format=2), "update clvet"),
        (report([result(), result(status="fine"), 1]), "results[1].status"),
        (report({}), "results: expected an array"),
        ('{"results": [\n{}\n{}]}', ":3:1: not valid JSON"),
        (report([result(device="other")]), "not among the report's devices"),
        (report([result(), result(status="wrong")]), "appears twice"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
@pytest.mark.parametrize("command", ["compare", "rank", "render"])
def test_a_bad_report_is_refused_by_name(clvet, command, contents, words):
    good, bad = clvet.write("good.json", report([result()])), clvet.write("bad.json", contents)
    outcome = clvet(command, good, bad)
    assert outcome.code == 2 and "bad.json" in outcome.err and words in outcome.err


def test_every_layout_of_a_report_reads_alike(clvet):
    made = report([result(rounds=steady(1e6)), result("b", "wrong", log='"results": [1]}')])
    backwards = dict(reversed(made.items())) | {"later": {"results": [1]}}
    layouts = [
        json.dumps(made, separators=(",", ":")),
        json.dumps(backwards, indent="\t").replace("\n", "\r\n").encode("utf-16"),
        json.dumps(made).replace('"results": [{', '"r\\u0065sults" : [ {').encode("utf-8-sig"),
    ]
    first, *others = (clvet("render", clvet.write("a.json", text)) for text in layouts)
    assert first.out.startswith("FAIL") and others == [first] * 2


def test_a_result_shows_its_own_median_everywhere(clvet):
    results = [
        result(rounds=[5e3, 2e3, 5e3], config="wg=best"),
        result(rounds=[1e3, 8e3, 8e3], config="wg=lucky"),
        result(status="wrong", rounds=[1] * 4, config="wg=cheat"),
    ]
    file = clvet.write("a.json", report(results))
    for command in ("rank", "render"):
        row = next(line for line in clvet(command, file).out.splitlines() if "items/s" in line)
        assert "wg=best" in row and "200 M items/s" in row


def test_the_speed_up_is_explained_once_and_only_where_there_is_one(clvet):
    results = [result(rounds=steady(1e6), device=name) for name in "AB"]
    made = report(results, [device(name, name) for name in "AB"])
    assert "vs host C" not in clvet("render", clvet.write("a.json", made)).out
    for each in results:
        each["time"]["reference_ns"] = 3e6
    out = clvet("render", clvet.write("a.json", made)).out
    assert out.count("3.00×") == 2 and out.count("threaded C reference") == 1


@pytest.mark.parametrize(
    "rounds, ties",
    [
        ([[1e6, 3e5, 1e6], [1e6, 3e6, 9e6]], 0),
        ([steady(1e6, 3), steady(1.1e6, 3), [5e5, 1.5e6, 4e6]], 0),
        ([steady(1e6, 3), [5e5, 1.5e6, 4e6], steady(1.7e6, 3)], 1),
    ],
    ids=["threefold", "behind a slower one", "before a slower one"],
)
def test_ties_are_near_and_skip_no_row(clvet, rounds, ties):
    names = "ABC"[: len(rounds)]
    results = [result(rounds=r, device=name) for name, r in zip(names, rounds, strict=True)]
    file = clvet.write("a.json", report(results, [device(name, name) for name in names]))
    assert clvet("rank", file).out.count(" tie\n") == 2 * ties
    results = [result(rounds=r, config=f"wg={name}") for name, r in zip(names, rounds, strict=True)]
    assert clvet("render", clvet.write("a.json", report(results))).out.count("plain/") == 1 + ties


def test_rank_says_which_cases_it_left_out_and_why(clvet):
    reports = {name: [result(case, rounds=steady(1e6)) for case in "abcd"] for name in "xyz"}
    reports["x"][1]["case_fingerprint"] = "other"
    reports["y"][2] = result("c", "wrong", steady(1e6))
    del reports["z"][3]
    files = [clvet.write(f"{n}.json", report(r, [device(name=n)])) for n, r in reports.items()]
    lines = [line.strip() for line in clvet("rank", *files).out.splitlines()]
    start = lines.index("3 cases are left out:")
    assert lines[start + 1 : start + 5] == [
        f"1 with other parameters, input or clvet version: x, in {files[0]}",
        f"1 not passed, or not timed: y, in {files[1]}",
        f"1 not run: z, in {files[2]}",
        "To compare more, run again with the same clvet and options everywhere.",
    ]
    data = json.loads(clvet("rank", *files, "--json").out)
    reasons = [
        [key for key, count in each["left_out"].items() if count] for each in data["ranking"]
    ]
    assert reasons == [["other_work"], ["not_passed"], ["not_run"]]
    assert (data["scored_cases"], data["left_out_cases"]) == (1, 3)


def test_runs_without_devices_say_nothing_of_their_drivers(clvet):
    out = compare(clvet, report([], []), report([], [])).out
    assert "unchanged" not in out and "the drivers were not compared" in out


def test_rank_states_ties_and_the_geometric_mean(clvet):
    times = {"Fast": (1e6, 1e6), "Slow": (1.005e6, 4e6)}
    results = [
        result(case, rounds=steady(ns), device=name)
        for name, pair in times.items()
        for case, ns in zip("ab", pair, strict=True)
    ]
    file = clvet.write("a.json", report(results, [device(name, name) for name in times]))
    outcome = clvet("rank", file)
    assert outcome.code == 0 and outcome.out.count("tie") == 2 and "0.499" in outcome.out


def test_the_sides_of_one_ab_keep_their_order(clvet):
    for side, ns in zip(PAIRED, (1e6, 2e6), strict=True):
        clvet.write(f"gate/{side['side']}.json", report([result(rounds=steady(ns, 12))], **side))
    files = ["gate/old.json", "gate/new.json"]
    for command, words in [(["compare"], "slower"), (["render", "--format", "junit"], "<failure")]:
        right = clvet(*command, *files)
        assert words in right.out and not right.err
        assert clvet(*command, "gate") == right
        globbed = clvet(*command, *reversed(files))
        assert (globbed.code, globbed.out) == (right.code, right.out) and "old side" in globbed.err


def test_separate_runs_are_taken_as_given(clvet):
    clvet.write("runs/old.json", report([result("a"), result("b")]))
    later = report([result("a"), result("b", "wrong")], started="2027-01-03T16:00:00Z")
    clvet.write("runs/new.json", later)
    backwards = clvet("compare", "runs/new.json", "runs/old.json")
    assert "1 fixed" in backwards.out and "the later one" in backwards.err
    assert clvet("compare", "runs").code == 1
    assert clvet("render", "runs") == clvet("render", "runs", "--view", "history")
    assert "did you mean --format junit?" in clvet("render", "runs", "-o", "junit.xml").err
    assert "did you mean junit?" in clvet("render", "runs", "--format", "xml").err


def wrong(*counts, **more):
    """A result with so many of 1,000 elements wrong in each attempt."""
    check = {"elements": 1000, "attempts": len(counts), "failures": len(counts), "bad": counts[0]}
    check |= {"fewest_bad": min(counts), "most_bad": max(counts)}
    return result(status="wrong", check=check, **more)


@pytest.mark.parametrize(
    "old, new, change",
    [
        (wrong(50), wrong(1000), "worse"),
        (wrong(50), wrong(900), "still failing"),
        (wrong(1), wrong(400), "still failing"),
        (wrong(1), wrong(3, 3, 3, 3), "worse"),
        (wrong(1), wrong(2, 2, 2, 2), "still failing"),
        (wrong(250, 250, 250), wrong(1000, 1000), "worse"),
        (wrong(1, 4, 2), wrong(900, 800, 1000), "worse"),
        (wrong(1, 4, 2), wrong(30, 90, 40), "still failing"),
        (wrong(0), wrong(600), "worse"),
        (wrong(1000), wrong(1), "still failing"),
        (wrong(1), wrong(1000, fingerprint="other"), "still failing"),
        (result(status="wrong", check={"bad": 1, "failures": 4}), wrong(5), "still failing"),
    ],
)
def test_more_wrong_elements_are_worse_only_beyond_chance(clvet, old, new, change):
    outcome = compare(clvet, *(report([result("z"), side]) for side in (old, new)))
    assert (outcome.code, outcome.results[old["id"]]["change"]) == (change == "worse", change)


def test_a_report_that_was_cut_down_never_passes(clvet):
    plain, cut = report([result()]), report([result()], summary={"pass": 1, "wrong": 1})
    for sides in [(plain, cut), (cut, plain)]:
        outcome = compare(clvet, *sides)
        assert outcome.code == 3 and "fewer results than its summary" in outcome.out
    assert compare(clvet, report([result(), result("b")]), cut).code == 1
    file = clvet.write("cut.json", cut)
    assert clvet("run", "--baseline", file).code == 3
    assert clvet("history", clvet.write("a.json", plain | {"started": night(0)}), file).code == 3
    assert 'errors="1"' in clvet("render", file, "--format", "junit").out


@pytest.mark.parametrize("ns, code", [(1e6, 0), (2e6, 4)])
def test_a_slowdown_does_not_pass_without_its_rounds(clvet, ns, code):
    bare = result(rounds=steady(ns)) | {"time": {"median_ns": ns}}
    outcome = compare(clvet, report([result(rounds=steady(1e6))]), report([bare]))
    assert (outcome.code, "lacks the rounds" in outcome.out) == (code, code == 4)


def test_what_used_to_work_is_listed_before_what_never_ran(clvet):
    old = [result("a", "skip"), result("b"), result("c")]
    new = [result("a", "wrong"), result("b", "wrong"), result("c")]
    out = compare(clvet, report(old), report(new)).out
    assert out.index("1 result: b") < out.index("1 result: a")


def test_a_host_that_changed_speed_is_named_as_the_cause(clvet):
    results = [result(rounds=steady(1e6))]
    cpu = [device(type="cpu")]
    slow_host = {"yardstick_ns": [1.5e7] * 3}
    outcome = compare(clvet, report(results, cpu), report(results, cpu, host=slow_host))
    assert outcome.code == 4 and "host's own speed may have differed by 50%" in outcome.out


def test_a_leader_that_only_ties_is_not_called_a_clear_one(clvet):
    clvet.write("all/report.schema.json", {})
    for name, ns in ("Rocket", 1e6), ("Sled", 1.01e6):
        clvet.write(f"all/{name}.json", report([result(rounds=steady(ns))], [device(name=name)]))
    outcome = clvet("rank", "all")
    assert outcome.code == 0 and "but only ties in 1 of 1 case" in outcome.out
