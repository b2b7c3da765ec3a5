"""A faulty driver is caught, and its fault costs no more than it must."""

import json
import os
import re
import signal
import time
from pathlib import Path

import pytest
from conftest import OCLGRIND, POCL

PLAIN = "tonemap/small/plain/wg=auto/q=1"


def suite(clvet, work_groups=("auto",), variants=("plain",), size=(64, 32), **settings):
    case = {
        "workload": "tonemap",
        "name": "small",
        "params": {"width": size[0], "height": size[1]},
        "defaults": False,
        "sweeps": [{"variants": variants, "work_groups": work_groups}],
    }
    return clvet.write("suite.json", {"rounds": 1, "time_ms": 1, "cases": [case]} | settings)


@pytest.mark.parametrize(
    "kind, status, words",
    [
        ("crash", "crash", "SIGABRT"),
        ("exit", "crash", "exited with status 0"),
        ("hang", "timeout", "no answer within 6 s"),
        ("error", "error", "clEnqueueNDRangeKernel failed with CL_INVALID_OPERATION"),
    ],
)
def test_one_configuration_pays_for_its_fault(clvet, kind, status, words):
    file = suite(clvet, work_groups=[8, 16, 32])
    outcome = clvet.run(file, "--timeout", 6, fault={"kind": kind, "local": 16})
    assert outcome.code == 1 and outcome.report["complete"]
    statuses = {id.split("/")[3]: r["status"] for id, r in outcome.results.items()}
    assert statuses == {"wg=8": "pass", "wg=16": status, "wg=32": "pass"}
    (failure,) = outcome.failures.values()
    assert words in failure["message"] and words in outcome.out
    assert failure["throughput"] is None and failure["time"] is None
    assert ("last words" in failure.get("log", "")) == (kind == "crash")
    assert all(r["throughput"]["value"] > 0 for r in outcome.results.values() if r is not failure)


@pytest.mark.parametrize(
    "fault, words",
    [
        ({"kind": "corrupt", "arg": 1, "offset": 16 * 70}, "1 of 8192 elements wrong"),
        ({"kind": "unwritten", "arg": 1, "offset": 4000}, "(never written)"),
        ({"kind": "corrupt", "arg": 1, "offset": -4096}, "overrun of"),
        ({"kind": "corrupt", "arg": 0, "offset": -1, "bytes": 1}, "overrun of"),
        ({"kind": "corrupt", "arg": 0, "offset": 12, "bytes": 1}, "write to the input"),
        ({"kind": "skip", "after": 2}, "(never written)"),
        ({"kind": "drop-group"}, "256 of 8192 elements wrong"),
    ],
    ids=["element", "unwritten", "overrun", "input-overrun", "input", "warm-skip", "group"],
)
def test_wrong_output_is_caught(clvet, fault, words):
    outcome = clvet.run(suite(clvet), fault=fault)
    result = outcome.results[PLAIN]
    assert (outcome.code, result["status"], result["throughput"]) == (1, "wrong", None)
    assert words in result["message"]


@pytest.mark.parametrize(
    "fault, words",
    [
        ({"kind": "skip"}, "(never written)"),
        ({"kind": "corrupt", "arg": 1, "offset": 16 * 70}, "1 of 8192 elements wrong"),
        ({"kind": "corrupt", "arg": 1, "offset": -1, "bytes": 1}, "overrun of"),
        ({"kind": "corrupt", "arg": 0, "offset": -1, "bytes": 1}, "overrun of"),
    ],
    ids=["skip", "element", "overrun", "input"],
)
def test_inherited_buffers_neither_hide_a_fault_nor_pass_it_on(clvet, fault, words):
    """Without rounds the order is the suite's, so 16 inherits right answers from 8."""
    fault = fault | {"local": 16, "once": str(clvet.directory / "struck")}
    outcome = clvet.run(suite(clvet, work_groups=[8, 16, 32], rounds=0), fault=fault)
    assert [r["status"] for r in outcome.results.values()] == ["pass", "wrong", "pass"]
    assert words in next(iter(outcome.failures.values()))["message"]
    assert all(r["check"]["elements"] == 8192 for r in outcome.results.values())


def test_a_broken_fill_fails_no_job_that_does_not_ask_for_one(clvet):
    file = suite(clvet, work_groups=[8, 16], rounds=0)
    outcome = clvet.run(file, fault={"kind": "short-command", "command": "fill"})
    assert [r["status"] for r in outcome.results.values()] == ["pass"] * 2


def test_one_probe_that_does_not_fit_skips_no_other(clvet):
    probes = ["conformance", "--only", "workitem/many-groups-x,workitem/get_local_id-loop"]
    fault = {"kind": "device-info", "0x1004": 16}
    outcome = clvet.run(*probes, "--driver", OCLGRIND, fault=fault)
    assert {r["status"] for r in outcome.results.values()} == {"pass", "skip"}


def test_a_wrong_element_is_described(clvet):
    fault = {"kind": "corrupt", "arg": 1, "offset": 16 * 70 + 4}
    message = clvet.run(suite(clvet), fault=fault).results[PLAIN]["message"]
    assert re.search(r"\[281\] at \(1, 6, 1\), input .*: allowed [0-9.]+ to [0-9.]+, got ", message)


def test_one_bad_round_fails_the_result(clvet):
    fault = {"kind": "corrupt", "arg": 1, "once": str(clvet.directory / "struck")}
    outcome = clvet.run(suite(clvet, rounds=2), fault=fault)
    check = outcome.results[PLAIN]["check"]
    assert (outcome.code, check["failures"], check["attempts"]) == (1, 1, 2)
    assert "1 of 2 attempts" in outcome.out


def test_an_overrun_in_a_timed_launch_is_caught(clvet):
    fault = {"kind": "corrupt", "arg": 1, "offset": -8, "after": 1}
    outcome = clvet.run(suite(clvet), fault=fault | {"once": str(clvet.directory / "struck")})
    assert outcome.code == 1 and "overrun" in outcome.results[PLAIN]["message"]


def test_one_hang_among_several_probes_is_kept(clvet):
    probes = ["conformance", "--only", "argument/vectors-*int", "--work-groups", 1]
    fault = {"kind": "hang", "once": str(clvet.directory / "struck")}
    outcome = clvet.run(*probes, "--driver", OCLGRIND, "--timeout", 10, fault=fault)
    assert [r["status"] for r in outcome.results.values()] == ["timeout"] * 2


def test_a_failed_build_shows_its_log(clvet):
    outcome = clvet.run(suite(clvet), fault={"kind": "edit", "prelude": "#error planted"})
    result = outcome.results[PLAIN]
    assert result["status"] == "error" and "CL_BUILD_PROGRAM_FAILURE" in result["message"]
    assert "planted" in result["log"] and "planted" in outcome.out


@pytest.mark.parametrize("scale, clock", [(1, "device"), (0, "host"), (0.1, "host"), (2, "host")])
def test_a_false_clock_is_noticed(clvet, scale, clock):
    """It takes enough launches that a busy host cannot be late in most of them."""
    file = suite(clvet, size=(256, 256), rounds=3, time_ms=100)
    outcome = clvet.run(file, fault={"kind": "clock", "scale": scale})
    timing = outcome.results[PLAIN]["time"]
    assert (outcome.code, timing["clock"]) == (0, clock)
    assert ("host's clock" in outcome.out) == (clock == "host")
    samples = [ns for round in timing["rounds"] for ns in round[f"{clock}_ns"]]
    assert min(samples) <= timing["median_ns"] <= max(samples)


def test_repeated_hangs_end_the_devices_run(clvet):
    file = suite(clvet, work_groups=[1, 2, 4, 8, 16])
    outcome = clvet.run(file, "--timeout", 0.5, fault={"kind": "hang"})
    statuses = sorted(r["status"] for r in outcome.results.values())
    assert statuses == ["error"] * 2 + ["timeout"] * 3
    assert "given up after it hung 3 times" in outcome.out
    assert outcome.report["devices"][0]["given_up"]


def test_a_crash_in_enumeration_costs_that_driver_alone(clvet):
    fault = {"kind": "enumeration-crash", "platform": "Oclgrind"}
    clvet.write("vendors/a.icd", OCLGRIND)
    clvet.write("vendors/b.icd", Path(POCL).read_text())
    env = {"OCL_ICD_VENDORS": str(clvet.directory / "vendors")}
    outcome = clvet.run(suite(clvet), fault=fault, env=env)
    assert [driver["status"] for driver in outcome.report["drivers"]] == ["crash", "pass"]
    assert (outcome.code, outcome.results[PLAIN]["status"]) == (1, "pass")
    assert "--device" in outcome.out
    assert clvet.run(suite(clvet), "--device", "cpu", fault=fault, env=env).code == 0


def test_a_device_that_allows_one_process_passes(clvet):
    fault = {"kind": "exclusive", "lock": str(clvet.directory / "lock")}
    outcome = clvet.run("smoke", "--only", "tonemap,stencil", fault=fault)
    assert outcome.code == 0 and {r["status"] for r in outcome.results.values()} == {"pass"}


def workers_of(clvet):
    """The live processes that run in this test's directory, other than clvet itself."""
    workers = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            here = (process / "cwd").resolve(strict=True) == clvet.directory
            if here and (process / "exe").resolve().name == "clvet-worker":
                workers.append(int(process.name))
        except OSError:
            pass
    return workers


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_leaves_a_valid_report_and_no_worker(clvet, number):
    hung = clvet.directory / "hung"
    fault = {"kind": "hang", "local": 16, "once": str(hung)}
    process = clvet.start(
        "run",
        suite(clvet, work_groups=[8, 16], rounds=0),
        "--output=report.json",
        fault=fault,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(hung.exists)
    assert workers_of(clvet)
    process.send_signal(number)
    process.communicate()
    assert process.returncode == -number
    wait_until(lambda: not workers_of(clvet))

    report = json.loads((clvet.directory / "report.json").read_text())
    assert report["complete"] is False and report["summary"]["verdict"] == "incomplete"
    if number != signal.SIGKILL:
        assert [result["work_group"] for result in report["results"]] == [[8]]
        assert not os.listdir(clvet.directory / "tmp")


def test_a_worker_killed_for_memory_says_so(clvet):
    hung = clvet.directory / "hung"
    process = clvet.start("run", suite(clvet), fault={"kind": "hang", "once": str(hung)})
    wait_until(hung.exists)
    (worker,) = workers_of(clvet)
    assert Path(f"/proc/{worker}/oom_score_adj").read_text() == "1000\n"
    os.kill(worker, signal.SIGKILL)
    out, _ = process.communicate()
    assert process.returncode == 1 and "SIGKILL (was it out of memory?)" in out
    (report,) = clvet.directory.glob("clvet-results/*")
    assert json.loads(report.read_text())["complete"]
