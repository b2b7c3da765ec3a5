"""The raytrace and pathtrace verdicts catch small faults, and pass every legal arithmetic."""

import pytest

CASES = [
    {"workload": "raytrace", "name": "knot", "params": {"width": 96, "height": 64}},
    {"workload": "pathtrace", "name": "cornell", "params": {"width": 48, "height": 32}},
    {
        "workload": "pathtrace",
        "name": "marbles",
        "params": {"scene": "marbles", "width": 48, "height": 32},
    },
]


def run(clvet, fault, *options):
    """The verdict on each variant of each case."""
    suite = clvet.write("suite.json", {"rounds": 0, "cases": CASES})
    outcome = clvet.run(suite, *options, fault=fault)
    return {(r["case"], r["variant"]): r["status"] for r in outcome.results.values()}


def wrapped(**wrappers):
    """A fault that passes each named built-in's result `y` through an expression."""
    lines = []
    for name, expression in wrappers.items():
        call = "pow(x, z)" if name == "pow" else f"{name}(x)"
        parameters = "float x, float z" if name == "pow" else "float x"
        lines += [
            f"float wrapped_{name}({parameters}) {{ float y = {call}; return {expression}; }}",
            f"#undef {name}",
            f"#define {name} wrapped_{name}",
        ]
    return {"kind": "edit", "prelude": "\n".join(lines)}


def test_arithmetic_near_the_limits_passes(clvet):
    def off_by(ulps):
        step = f"(as_int(y) & 1 ? {ulps} : -{ulps})"
        return f"y == 0 ? y : as_float(as_int(y) + {step})"

    fault = wrapped(sqrt=off_by(2), rsqrt=off_by(1), sin=off_by(2), cos=off_by(2), pow=off_by(12))
    fault["prelude"] += "\n#pragma OPENCL FP_CONTRACT OFF"
    assert list(run(clvet, fault).values()) == ["pass"] * 6


def test_a_dropped_work_group_is_caught(clvet):
    fault = {"kind": "drop-group", "kernel": "*trace_[pt]*"}
    assert list(run(clvet, fault, "--work-groups", 16).values()) == ["wrong"] * 6


@pytest.mark.parametrize(
    "workload, store, brighter, results",
    [
        (
            "raytrace",
            "dithered(colour,",
            "dithered(scaled(colour, x / 8 == 4 && y / 8 == 3 ? 1.01f : 1),",
            2,
        ),
        (
            "pathtrace",
            "means[index] = mean",
            "means[index] = scaled(mean, index % 48 / 8 == 4 && index / 48 / 8 == 3 ? 1.01f : 1)",
            4,
        ),
    ],
    ids=["raytrace", "pathtrace"],
)
def test_one_tile_that_is_a_hundredth_too_bright_is_caught(
    clvet, workload, store, brighter, results
):
    fault = {"kind": "edit", "from": store, "to": brighter}
    assert list(run(clvet, fault, "--only", workload).values()) == ["wrong"] * results


@pytest.mark.parametrize(
    "case, built_in",
    [("raytrace/knot", "sqrt"), ("pathtrace/cornell", "sin"), ("pathtrace/marbles", "pow")],
)
def test_a_built_in_that_is_off_by_a_thousandth_is_caught(clvet, case, built_in):
    fault = wrapped(**{built_in: "y * 1.001f"})
    assert list(run(clvet, fault, "--only", case, "--variants", "plain").values()) == ["wrong"]


def test_only_marbles_take_a_sphere_count(clvet):
    case = {"workload": "pathtrace", "name": "box", "params": {"spheres": 10}}
    outcome = clvet.run(clvet.write("suite.json", {"cases": [case]}))
    assert outcome.code == 2 and 'applies only to the scene "marbles"' in outcome.err
