"""The ceilings count their work truly, and cannot be reached by skipping it."""

import re

import pytest
from test_repro import Reproducer

MEBIBYTE = 1 << 20
KERNELS = ["bandwidth", "copy", "float", "double", "integer", "latency"]


def suite(clvet, measures, rounds=0, **params):
    params = {"mebibytes": 1, "steps": 64, "tiles": 1} | params
    cases = [{"workload": "peak", "name": m, "params": params | {"measure": m}} for m in measures]
    return clvet.write("suite.json", {"rounds": rounds, "time_ms": 1, "cases": cases})


def test_throughput_counts_the_work_done(clvet):
    outcome = clvet.run(suite(clvet, [*KERNELS, "upload", "download"], rounds=1))
    assert outcome.code == 0, outcome.out
    operations = 2 * 64 * 12 * 1024 * outcome.report["devices"][0]["compute_units"]
    expected = {
        "bandwidth": (MEBIBYTE * 129 / 128, "bytes/s"),
        "copy": (2 * MEBIBYTE, "bytes/s"),
        "float": (operations, "flops/s"),
        "double": (operations, "flops/s"),
        "integer": (operations, "ops/s"),
        "latency": (1, "launches/s"),
        "upload": (MEBIBYTE, "bytes/s"),
        "download": (MEBIBYTE, "bytes/s"),
    }
    for result in outcome.results.values():
        work, unit = expected.pop(result["case"])
        assert result["throughput"]["unit"] == unit
        seconds = result["time"]["median_ns"] / 1e9
        assert result["throughput"]["value"] * seconds == pytest.approx(work, rel=0.01)
    assert not expected


def test_dropped_group_is_caught(clvet):
    outcome = clvet.run(suite(clvet, KERNELS), "--work-groups", 1, fault={"kind": "drop-group"})
    assert [r["status"] for r in outcome.results.values()] == ["wrong"] * len(KERNELS)


def test_a_grown_buffer_is_judged_to_its_end(clvet):
    """Its pattern repeats, also in the reproducer."""
    fault = {"kind": "corrupt", "arg": 1, "offset": 2 * MEBIBYTE - 1, "bytes": 1}
    outcome = clvet.run(suite(clvet, ["copy"], mebibytes_per_unit=2), fault=fault)
    [id] = outcome.failures
    units = outcome.report["devices"][0]["compute_units"]
    assert outcome.results[id]["check"]["elements"] == units * 2 * MEBIBYTE // 4
    reproducer = Reproducer(clvet, id)
    reproducer.shows(fault, "expected")
    reproducer.passes()


@pytest.mark.parametrize("measure", ["upload", "download"])
def test_transfers_block_unless_queues_must_overlap(clvet, measure):
    outcome = clvet.run(suite(clvet, [measure]), "--queues", "1,2")
    calls = {}
    for id, result in outcome.results.items():
        reproducer = Reproducer(clvet, id)
        reproducer.passes()
        pattern = r"Buffer\(\s*queues\[\d\],\s+\w+->memory,\s+(CL_\w+),[^;]*events"
        calls[result["queues"]] = re.findall(pattern, reproducer.text)
    assert calls == {1: ["CL_TRUE"], 2: ["CL_FALSE"] * 2}


def test_steps_must_fill_whole_turns(clvet):
    outcome = clvet.run(suite(clvet, ["float"], steps=100))
    assert outcome.code == 2 and "steps must be a multiple of 32, not 100" in outcome.err
