"""The probes of the language and the runtime pass a good driver and blame the right probe."""

import json
import re

import pytest
from conftest import OCLGRIND, SOURCE


def run(clvet, only, **options):
    return clvet.run("conformance", "--only", only, "--work-groups", "7", **options)


def failed_probes(outcome):
    return {result["case"] for result in outcome.failures.values()}


def edit(old, new):
    return {"kind": "edit", "from": old, "to": new}


def test_a_probe_of_each_kind_passes(clvet):
    probes = [
        "control/barrier-loop",
        "control/medium-loop",
        "control/loop-after-search",
        "control/private-zeros",
        "control/private-struct",
        "workitem/get_global_id-loop",
        "atomic/min-int-local",
        "atomic/add-uint-global-contended",
        "argument/struct-padded",
        "memory/fill-16",
        "memory/copy-rectangle",
        "memory/map-sub-buffer",
        "memory/sub-buffer-errors",
        "image/read-bgra-unorm8",
        "image/write-rgba-snorm16",
        "queue/join-across-queues",
        "queue/user-event",
        "queue/profiling-clock",
    ]
    outcome = run(clvet, ",".join(probes))
    statuses = {f"{r['workload']}/{r['case']}": r["status"] for r in outcome.results.values()}
    assert statuses == dict.fromkeys(probes, "pass")
    assert outcome.code == 0


@pytest.mark.parametrize(
    ("only", "fault", "guilty", "rule"),
    [
        (
            "control/barrier-loop,control/barrier-global-fence",
            edit("#define SYNC barrier(CLK_LOCAL_MEM_FENCE)", "#define SYNC"),
            "barrier-loop",
            "Synchronization Functions",
        ),
        (
            "atomic/add-int-local-contended,atomic/sub-int-local-contended",
            edit("ATOMIC(_add)(cell, operand)", "ATOMIC(_xchg)(cell, operand)"),
            "add-int-local-contended",
            "Legacy Atomics",
        ),
        (
            "queue/finish,queue/queue-queries",
            edit("* 5 +", "* 3 +"),
            "finish",
            "Flush and Finish",
        ),
    ],
)
def test_a_fault_fails_its_own_probe_and_cites_the_rule(clvet, only, fault, guilty, rule):
    outcome = run(clvet, only, fault=fault)
    assert len(outcome.results) == 2
    [failure] = outcome.failures.values()
    assert (failure["case"], failure["status"]) == (guilty, "wrong")
    assert rule in failure["message"]


def test_a_kernel_that_does_not_build_fails_alone(clvet):
    fault = edit("absent == 0", "undeclared == 0")
    outcome = run(clvet, "argument/null-pointer,argument/struct-small", fault=fault)
    assert len(outcome.results) == 2
    assert failed_probes(outcome) == {"null-pointer"}


def test_the_suite_names_exactly_the_workers_probes():
    in_worker = [
        name
        for path in SOURCE.glob("harness/worker/probes_*.c")
        for name in re.findall(r'\{"([^"]+)",', path.read_text().split("const HostProbe")[1])
    ]
    in_suite = [
        case["params"]["host"]
        for path in SOURCE.glob("suites/conformance/*.json")
        for case in json.loads(path.read_text())["cases"]
        if "host" in case.get("params", {})
    ]
    assert in_worker
    assert sorted(in_suite) == sorted(in_worker)


@pytest.mark.parametrize(
    ("params", "message"),
    [({"set": "barier"}, 'did you mean "barriers"'), ({}, 'either "set" or "host"')],
)
def test_a_bad_case_is_refused(clvet, params, message):
    case = {"workload": "control", "name": "mine", "params": params}
    outcome = clvet("run", clvet.write("suite.json", {"cases": [case]}))
    assert outcome.code == 2
    assert message in outcome.err


def test_first_launches_overlap_in_a_probe_and_not_by_luck_in_a_workload(clvet):
    def statuses(suite, only, *options, **fault):
        options = ["--only", only, "--driver", OCLGRIND, *options]
        outcome = clvet.run(suite, *options, fault={"kind": "overlap"} | fault)
        return {result["status"] for result in outcome.results.values()}

    workload = ["smoke", "tonemap", "--variants", "plain", "--queues", 3]
    assert statuses("conformance", "queue/growing-launches", first=3) == {"crash"}
    assert statuses(*workload, first=3) == {"pass"}
    assert statuses(*workload) == {"crash"}
