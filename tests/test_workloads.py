"""What holds for all seven workloads: small faults are caught, and legal differences pass."""

import json
import os
import re

import pytest
from conftest import OCLGRIND, SOURCE

# Each is at most 64 work-items wide, so that a row of work-groups of 64 is one group.
IMAGE = {"width": 64, "height": 32}
CASES = {
    "voxelize/dense": {"triangles": 2000, "width": 64, "height": 61, "depth": 53},
    "stencil/wide": {"faces": 32, "rows": 3000, "length": 8, "stride": 8},
    "tonemap/small": IMAGE,
    "reframe/small": IMAGE,
    "etc1s/blocks": IMAGE,
    "raytrace/knot": {"width": 64, "height": 48},
    "pathtrace/cornell": IMAGE,
    "pathtrace/marbles": IMAGE | {"scene": "marbles"},
}
WORKLOADS = sorted({name.split("/")[0] for name in CASES})


def run(clvet, *options, fault=None):
    """The results of running CASES."""
    cases = [
        dict(zip(("workload", "name"), name.split("/"), strict=True), params=params)
        for name, params in CASES.items()
    ]
    suite = clvet.write("suite.json", {"rounds": 0, "cases": cases})
    return list(clvet.run(suite, *options, fault=fault).results.values())


def statuses(results):
    return [result["status"] for result in results]


def off_by(**ulps):
    """A fault that moves each named built-in's scalar or 16-lane result up or down by some ULPs."""
    lines = []
    for name, error in ulps.items():
        names = ["x", "z"] if name == "pow" else ["x"]
        for width in ("", "16"):
            parameters = ", ".join(f"float{width} {each}" for each in names)
            lines += [
                f"__attribute__((overloadable)) float{width} wrapped_{name}({parameters}) {{",
                f"    int{width} y = as_int{width}({name}({', '.join(names)}));",
                f"    return as_float{width}(y == 0 ? y : y + ((y & 1) * 2 - 1) * {error}); }}",
            ]
        lines += [f"#undef {name}", f"#define {name} wrapped_{name}"]
    return {"kind": "edit", "prelude": "\n".join(lines)}


# Launches that only clear a grid or list spheres are spared.
MAIN_KERNELS = {"voxelize": "mark_*", "raytrace": "raytrace_[pt]*"}


@pytest.mark.parametrize("workload", WORKLOADS)
def test_a_dropped_work_group_is_caught(clvet, workload):
    fault = {"kind": "drop-group", "kernel": MAIN_KERNELS.get(workload, "*")}
    results = run(clvet, "--only", workload, "--work-groups", 64, fault=fault)
    assert set(statuses(results)) == {"wrong"}


IN_TILE = "get_global_id(0) / 8 == 3 && get_global_id(1) / 8 == 2"
DIMMER = f"({IN_TILE} ? 0.999f : 1.0f) * "
BRIGHTER_MEAN = (
    "index, 1, sum,",
    "index, 1, scaled(sum, index % 64 / 8 == 4 && index / 64 / 8 == 3 ? 1.01f : 1),",
)
# For each case, an edit of its kernel that makes one 8x8 tile of the output slightly wrong.
WRONG_TILES = {
    "voxelize/dense": (
        "if (item >= triangle_count",
        "if (item < 8) atomic_or(grid + 26 * slab.layer_words + item * slab.row_words, 0xff00);"
        "if (item >= triangle_count",
    ),
    "stencil/wide": ("result[k] = ", "result[k] = (row / 8 == 50 ? 0.999f : 1.0f) * "),
    "tonemap/small": ("+ x] = ", f"+ x] = {DIMMER}"),
    "reframe/small": ("+ column] = ", f"+ column] = {DIMMER}"),
    "etc1s/blocks": (
        "blocks[item] = encode_with(",
        "blocks[item] = (uchar8)(0, 0, 0, 0, 0, 0, 0, item % 16 / 2 == 3 && item / 32 == 2) ^ "
        "encode_with(",
    ),
    "raytrace/knot": (
        "trace(scene, width, x, y)",
        f"scaled(trace(scene, width, x, y), {IN_TILE} ? 1.01f : 1)",
    ),
    "pathtrace/cornell": BRIGHTER_MEAN,
    "pathtrace/marbles": BRIGHTER_MEAN,
}


@pytest.mark.parametrize("case", CASES)
def test_one_wrong_tile_is_caught(clvet, case):
    old, new = WRONG_TILES[case]
    fault = {"kind": "edit", "from": old, "to": new}
    (result,) = run(clvet, "--only", case, "--variants", "plain", fault=fault)
    assert result["status"] == "wrong"
    # Nothing outside the tile is blamed. A pixel of pathtrace is three floats and four bytes.
    assert int(re.match(r"(\d+) of \d+ elements wrong", result["message"])[1]) <= 8 * 8 * 7


# voxelize and etc1s have no float output, and stencil uses no built-in.
@pytest.mark.parametrize(
    "case, call",
    [
        ("tonemap/small", " log("),
        ("reframe/small", " cos("),
        ("raytrace/knot", " sqrt("),
        ("pathtrace/cornell", " sinpi("),
        ("pathtrace/marbles", " pow("),
    ],
)
def test_a_built_in_that_is_off_by_a_thousandth_is_caught(clvet, case, call):
    fault = {"kind": "edit", "from": call, "to": " 1.001f *" + call}
    assert statuses(run(clvet, "--only", case, "--variants", "plain", fault=fault)) == ["wrong"]


def test_renderers_pass_with_arithmetic_near_the_limits(clvet):
    fault = off_by(sqrt=2, rsqrt=1, sinpi=2, cospi=2, pow=12)
    fault["prelude"] += "\n#pragma OPENCL FP_CONTRACT OFF"
    assert statuses(run(clvet, "--only", "*trace", fault=fault)) == ["pass"] * 6


def test_unoptimized_lanes_fit_the_stack_of_a_large_work_group(clvet):
    options = ["--variants", "tuned", "--work-groups", "max", "--build-options=-cl-opt-disable"]
    assert statuses(run(clvet, "--only", "pathtrace/cornell", *options)) == ["pass"]


def test_every_submission_and_memory_mode_passes(clvet):
    modes = ["--submission", "single,threads,locked", "--memory", "copy,host-ptr,mapped"]
    # One queue goes first: PoCL 3.1 can abort when a kernel's first launches overlap and grow.
    results = run(clvet, "--variants", "tuned", "--work-groups", 16, "--queues", "1,3", *modes)
    assert statuses(results) == ["pass"] * 18 * len(CASES)


@pytest.mark.parametrize(
    "case, call, option",
    [
        ("voxelize/dense", "rint(", "-cl-fast-relaxed-math"),
        ("tonemap/small", "log(", "-cl-denorms-are-zero"),
    ],
)
def test_an_option_that_lifts_accuracy_reports_the_error(clvet, case, call, option):
    fault = {"kind": "edit", "from": call, "to": call + "1.001f * "}
    options = ["--build-options=-cl-mad-enable", f"--build-options={option}"]
    strict, lifted = run(clvet, "--only", case, "--variants", "plain", *options, fault=fault)
    assert (strict["status"], lifted["status"]) == ("wrong", "pass")
    assert lifted["check"]["bound"] == "lifted" and lifted["check"]["worst_error"] > 0


def oclgrind_complaints(clvet, *options, fault=None):
    """What Oclgrind prints during `smoke`. Its log is a pipe, as each worker would empty a file."""
    log = clvet.directory / "oclgrind.log"
    os.mkfifo(log)
    settings = {"OCLGRIND_DATA_RACES": "1", "OCLGRIND_MAX_ERRORS": "1", "OCLGRIND_LOG": str(log)}
    with open(os.open(log, os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        outcome = clvet.run("smoke", "--driver", OCLGRIND, *options, env=settings, fault=fault)
        # Oclgrind 21.10 has wrong answers of its own, but every kernel must have run.
        assert set(statuses(outcome.results.values())) <= {"pass", "wrong"}
        return pipe.read()


def test_no_kernel_has_a_race_or_a_bad_access(clvet):
    assert oclgrind_complaints(clvet, "--only", ",".join(WORKLOADS)) == ""


def test_a_race_would_be_seen(clvet):
    fault = {"kind": "edit", "from": "output[y * width + x]", "to": "output[x]"}
    assert "data race" in oclgrind_complaints(clvet, "--only", "tonemap", fault=fault)


def swept_values(suite, workloads):
    """The submissions, memory modes and build options that a built-in suite names."""
    files = [SOURCE / "suites" / suite / f"{workload}.json" for workload in workloads]
    cases = [case for file in files for case in json.loads(file.read_text())["cases"]]
    return {
        value
        for case in cases
        for sweep in case.get("sweeps", [])
        for axis in ("submissions", "memory", "build_options")
        for value in sweep.get(axis, [])
    }


def test_full_sweeps_for_each_workload_what_quick_tries_once():
    tried = swept_values("quick", WORKLOADS)
    assert tried > {"threads", "locked", "host-ptr", "mapped", "-cl-mad-enable"}
    assert all(swept_values("full", [workload]) >= tried for workload in WORKLOADS)


def test_only_marbles_take_a_sphere_count(clvet):
    case = {"workload": "pathtrace", "name": "box", "params": {"spheres": 10}}
    outcome = clvet.run(clvet.write("suite.json", {"cases": [case]}))
    assert outcome.code == 2 and 'applies only to the scene "marbles"' in outcome.err


UNPORTABLE = {
    "reserved name": r"\b(quad\d*|complex|imaginary|generic|uniform|pipe)\b",
    "built-in that the bounds do not cover": r"\b(cross|dot|length|distance|normalize|mad|mix|"
    r"smoothstep|(native|half|fast)_\w+)\(",
}


def workload_kernels():
    """The code of each file, without comments."""
    files = [file for file in SOURCE.glob("kernels/**/*.cl") if file.parent.name != "probes"]
    return {file: re.sub(r"/\*.*?\*/", "", file.read_text(), flags=re.DOTALL) for file in files}


@pytest.mark.parametrize("flaw", UNPORTABLE)
def test_kernels_use_nothing_that_only_some_drivers_forgive(flaw):
    kernels = workload_kernels()
    assert len(kernels) > len(WORKLOADS)
    assert [file.name for file, code in kernels.items() if re.search(UNPORTABLE[flaw], code)] == []


def test_an_embedded_device_may_lack_64_bit_integers(clvet):
    """Only the workloads that are skipped on such a device use them."""
    wide = r"\b(u?long\d*|\d+u?l)\b"
    files = [file for file, code in workload_kernels().items() if re.search(wide, code)]
    users = {file.stem if file.parent.name == "kernels" else file.parent.name for file in files}
    assert users == {"etc1s", "pathtrace", "voxelize"}
    fault = {"kind": "device-info", "0x102e": "EMBEDDED_PROFILE"}
    assert set(statuses(run(clvet, "--only", ",".join(users), fault=fault))) == {"skip"}


def test_a_sphere_in_any_cluster_is_found(clvet):
    """The most spheres fill the mask in which the tuned path tracer lists clusters."""
    params = {"scene": "marbles", "spheres": 1024, "samples": 1} | IMAGE
    case = {"workload": "pathtrace", "name": "most", "params": params, "variants": ["tuned"]}
    assert clvet.run(clvet.write("suite.json", {"rounds": 0, "cases": [case]})).code == 0
