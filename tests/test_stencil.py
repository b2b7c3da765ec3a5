"""The stencil workload passes on a good driver, and fails on a faulty one."""

from pathlib import Path

import pytest

OCLGRIND = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")
INTERLEAVED = {"faces": 32, "rows": 3000, "offset": 2, "length": 4, "stride": 7, "batches": 3}
VERTEX_BYTES = 4 * INTERLEAVED["stride"]
CONTROLS = 32


def suite(clvet, sweeps=(), **params):
    case = {"workload": "stencil", "name": "small", "params": params, "sweeps": sweeps}
    return clvet.write("suite.json", {"rounds": 0, "cases": [case]})


def test_queues_batches_and_offsets(clvet):
    outcome = clvet.run(suite(clvet, [{"queues": [50], "work_groups": [7]}], **INTERLEAVED))
    assert outcome.code == 0
    assert [result["status"] for result in outcome.results.values()] == ["pass"] * 4


@pytest.mark.skipif(not OCLGRIND.exists(), reason="Oclgrind is not installed")
def test_the_gpu_layout_has_no_race_or_bad_access(clvet):
    log = clvet.directory / "oclgrind.log"
    settings = {"OCLGRIND_DATA_RACES": "1", "OCLGRIND_LOG": str(log)}
    file = suite(clvet, [{"queues": [3], "variants": ["tuned"]}], **INTERLEAVED)
    outcome = clvet.run(file, "--driver", OCLGRIND, env=settings)
    assert outcome.code == 0 and log.read_text() == ""
    assert outcome.report["devices"][0]["type"] != "cpu"


@pytest.mark.parametrize(
    "fault, words",
    [
        ({"kind": "drop-group"}, "a sum of"),
        (
            {"kind": "corrupt", "arg": 1, "offset": (CONTROLS + 5) * VERTEX_BYTES},
            "no kernel should",
        ),
        ({"kind": "corrupt", "arg": 1, "offset": 0}, "vertices"),
    ],
    ids=["group", "between", "control"],
)
def test_faults_are_caught(clvet, fault, words):
    file = suite(clvet, **INTERLEAVED | {"batches": 1})
    outcome = clvet.run(file, "--work-groups", 16, fault=fault)
    assert [result["status"] for result in outcome.results.values()] == ["wrong"] * 2
    assert all(words in result["message"] for result in outcome.results.values())


def test_a_creased_cage_from_a_file(clvet, sample_data):
    outcome = clvet.run(suite(clvet, rows=30000), "--mesh", sample_data / "mesh/catmark_car.obj")
    assert outcome.code == 0 and len(outcome.results) == 2


def test_components_must_fit_the_stride(clvet):
    outcome = clvet.run(suite(clvet, offset=1))
    assert outcome.code == 2 and "do not fit in a stride of 3" in outcome.err
