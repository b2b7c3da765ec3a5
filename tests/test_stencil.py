"""The stencil workload passes on a good driver, and fails on a faulty one."""

import math

import pytest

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


@pytest.mark.parametrize(
    "fault, words",
    [
        (
            {"kind": "corrupt", "arg": 1, "offset": (CONTROLS + 5) * VERTEX_BYTES},
            "no kernel should",
        ),
        ({"kind": "corrupt", "arg": 1, "offset": 0}, "vertices"),
    ],
    ids=["between", "control"],
)
def test_faults_are_caught(clvet, fault, words):
    file = suite(clvet, **INTERLEAVED | {"batches": 1})
    outcome = clvet.run(file, "--work-groups", 16, fault=fault)
    assert [result["status"] for result in outcome.results.values()] == ["wrong"] * 2
    assert all(words in result["message"] for result in outcome.results.values())


def test_a_creased_cage_from_a_file(clvet, sample_data):
    outcome = clvet.run(suite(clvet, rows=30000), "--mesh", sample_data / "mesh/catmark_car.obj")
    assert outcome.code == 0 and len(outcome.results) == 2


def test_a_cage_too_large_to_subdivide_is_named(clvet):
    corners = range(1, 8194)
    vertices = "".join(f"v {math.cos(i / 1305)} {math.sin(i / 1305)} 0\n" for i in corners)
    mesh = clvet.write("disc.obj", f"{vertices}f {' '.join(map(str, corners))}\n")
    outcome = clvet.run(suite(clvet), "--mesh", mesh)
    assert outcome.code == 2 and "disc.obj: the mesh is too large to subdivide" in outcome.err


def test_components_must_fit_the_stride(clvet):
    outcome = clvet.run(suite(clvet, offset=1))
    assert outcome.code == 2 and "do not fit in a stride of 3" in outcome.err
