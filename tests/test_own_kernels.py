"""Users' own kernels, from a suite file to a verdict.

Where any driver will do, the tests use Oclgrind, which builds in a fraction of PoCL's time.
"""

import json
import shutil

import numpy as np
import pytest
from conftest import OCLGRIND, POCL, SOURCE, fault_settings

EXAMPLES = SOURCE / "suites/examples"
SIMULATED = ["--driver", OCLGRIND, "--reference", OCLGRIND, "--rounds", 0]
INTS = {"type": "int", "shape": 8}


def case(name="k", sweeps=(), **params):
    params = {"source": "k.cl", "global": 8} | params
    return {"workload": "kernel", "name": name, "params": params, "sweeps": sweeps}


def write_suite(clvet, source, *cases):
    clvet.write("k.cl", source)
    return clvet.write("suite.json", {"time_ms": 1, "cases": cases})


def save(clvet, name, array, version=None):
    with open(clvet.directory / f"{name}.npy", "wb") as file:
        np.lib.format.write_array(file, np.asarray(array), version)
    return f"{name}.npy"


def statuses(outcome, key):
    return {result[key]: result["status"] for result in outcome.results.values()}


def test_the_add_example_is_short_and_is_not_called_correct_on_its_own_word(clvet):
    assert len((EXAMPLES / "add.json").read_text().splitlines()) < 15
    outcome = clvet.run(EXAMPLES / "add.json", "--rounds", 1)
    assert outcome.code == 0 and len(outcome.results) == 3
    assert all(
        r["self_judged"] and "-cl-opt-disable" in r["reference"] for r in outcome.results.values()
    )
    assert "3 only self-judged" in outcome.out.splitlines()[0]
    assert ["kernel/add", "self-judged"] in [line.split()[:2] for line in outcome.out.splitlines()]
    for reports in (["report.json"], ["report.json"] * 2):
        for form in ("text", "markdown", "html", "junit", "csv"):
            text = clvet("render", *reports, "--format", form).out
            assert "does not show that it is right" in text, form
    assert "self-judged" in clvet("rank", "report.json").out


def test_the_stencil_example_computes_what_numpy_does(clvet):
    shutil.copytree(EXAMPLES, clvet.directory, dirs_exist_ok=True)
    suite = json.loads((EXAMPLES / "diffuse.json").read_text())
    grid = np.random.default_rng(1).uniform(0, 100, (300, 500)).astype("f4")
    suite["cases"][0]["params"]["buffers"]["before"] = {"file": save(clvet, "grid", grid)}
    outcome = clvet.run(clvet.write("mine.json", suite), "--rounds", 0, "--save-expected", "out")
    assert outcome.code == 0 and list(statuses(outcome, "id").values()) == ["pass"] * 3
    wide = np.pad(grid.astype("f8"), 1, "edge")
    around = wide[:-2, 1:-1] + wide[2:, 1:-1] + wide[1:-1, :-2] + wide[1:-1, 2:]
    after = np.load(clvet.directory / "out/diffuse.after.npy")
    np.testing.assert_allclose(after, grid + 0.2 * (around - 4 * grid), rtol=0, atol=1e-4)


def test_the_matrix_example_is_tuned_and_the_summary_names_the_best_and_its_ties(clvet):
    a, b, c = (np.load(EXAMPLES / f"matmul-{name}.npy") for name in "abc")
    np.testing.assert_allclose(a.astype("f8") @ b, c, atol=1e-12)
    outcome = clvet.run(EXAMPLES / "matmul.json", "--rounds", 1, "--driver", OCLGRIND)
    assert outcome.code == 0 and "self-judged" not in outcome.out
    times = {"TILE=4+ROWS=1": 9000, "TILE=8+ROWS=1": 1001, "TILE=8+ROWS=8": 5000}
    times |= {"TILE=16+ROWS=1": 1000, "TILE=16+ROWS=8": 1002}
    assert statuses(outcome, "variant") == dict.fromkeys(times, "pass")
    for result in outcome.results.values():
        assert result["throughput"]["unit"] == "FLOP/s" and result["work"] == 2 * 32 * 64 * 48
        time = [times[result["variant"]]] * 2
        result["time"]["median_ns"] = time[0]
        result["time"]["rounds"] = [
            {"number": 1, "host_ns": time, "device_ns": time, "blocks": [2]}
        ]
    text = clvet("render", clvet.write("set.json", outcome.report)).out
    assert "pass     TILE=16+ROWS=1/wg=16x16/q=1" in text
    assert "best of kernel/matmul: TILE=8+ROWS=1/wg=8x8/q=1, TILE=16+ROWS=8/wg=16x2/q=1\n" in text


def test_each_fault_costs_one_result_of_the_sweep(clvet):
    source = """enum { HANGS, OVERRUNS, UNBUILT, WRONG, LAZY, FINE };
    kernel void k(global volatile int *out) {
        int i = get_global_id(0);
        while (MODE == HANGS && i == 0) out[0] = 1;
        if (MODE == OVERRUNS && i == 0) out[9] = 0x01010101;
        char must_be_positive[MODE == UNBUILT ? -1 : 1];
        if (MODE != LAZY || i != 5) out[i] = i + (MODE == WRONG && i == 3);
    }"""
    modes = ["HANGS", "OVERRUNS", "UNBUILT", "WRONG", "LAZY", "FINE"]
    out = {"expected": save(clvet, "out", np.arange(8, dtype="i4"))}
    suite = write_suite(
        clvet, source, case(defines={"MODE": modes}, buffers={"out": out}, args=["out"])
    )
    outcome = clvet.run(suite, *SIMULATED, "--timeout", 4)
    results = {r["variant"].removeprefix("MODE="): r for r in outcome.results.values()}
    assert outcome.code == 1 and outcome.report["complete"]
    for mode, status, words in [
        ("HANGS", "timeout", "no answer within 4 s"),
        (
            "OVERRUNS",
            "wrong",
            'overrun of "out" (32 bytes): 4 bytes changed; the first is at offset 36',
        ),
        ("UNBUILT", "error", "CL_BUILD_PROGRAM_FAILURE"),
        ("WRONG", "wrong", "expected file out.npy"),
        ("LAZY", "wrong", "never written"),
        ("FINE", "pass", ""),
    ]:
        assert results[mode]["status"] == status and words in results[mode]["message"]
        assert words in outcome.out
    assert "must_be_positive" in results["UNBUILT"]["log"]


def test_a_wrong_first_parameter_value_does_not_become_the_right_answer(clvet):
    source = "kernel void k(global int *out) { out[get_global_id(0)] = A == 1; }"
    swept = case(defines={"A": [1, 2, 3], "B": [1, 2]}, buffers={"out": INTS}, args=["out"])
    outcome = clvet.run(write_suite(clvet, source, swept), *SIMULATED)
    assert sorted(r["variant"] for r in outcome.failures.values()) == ["A=1+B=1", "A=1+B=2"]
    assert all("suspect the kernel" in r["message"] for r in outcome.failures.values())


COUNT = "kernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0); }"
COUNTING = case(buffers={"out": INTS}, args=["out"])
CORRUPT = {"kind": "corrupt", "arg": 0, "offset": 4, "bytes": 1}


def test_a_disagreement_names_both_devices_and_only_a_third_settles_it(clvet):
    suite = write_suite(clvet, COUNT, COUNTING)
    # The layer is only on the tested device, and PoCL is the third driver where it is installed.
    (settled,) = clvet.run(suite, *SIMULATED, fault=CORRUPT).failures.values()
    assert "agrees with the reference, so the tested device is wrong" in settled["message"]

    source = """kernel void k(global int *out) {
    #ifdef POCL_DEVICE_ADDRESS_BITS
        out[get_global_id(0)] = 1;
    #else
        out[get_global_id(0)] = 2;
    #endif
    }"""
    outcome = clvet.run(write_suite(clvet, source, COUNTING), "--driver", OCLGRIND, "--rounds", 0)
    (result,) = outcome.failures.values()
    assert outcome.code == 1 and result["status"] == "wrong" and "self_judged" not in result
    assert result["message"].startswith("Oclgrind") and result["reference"] in result["message"]
    assert "Oclgrind" not in result["reference"]
    assert result["message"].endswith("a third driver would settle which is wrong")


def test_a_third_driver_can_show_that_the_reference_is_wrong(clvet):
    faulty = [f"--old-env={name}={value}" for name, value in fault_settings(CORRUPT).items()]
    suite = write_suite(clvet, COUNT, COUNTING)
    outcome = clvet("ab", OCLGRIND, OCLGRIND, suite, *faulty, "--rounds", 0, "--budget", 0)
    assert outcome.code == 1
    assert "agrees with the tested device, so the reference is wrong" in outcome.out


def test_the_old_driver_is_the_reference_in_ab_and_reports_can_be_ranked(clvet):
    suite = write_suite(clvet, COUNT, COUNTING)
    outcome = clvet(
        "ab",
        OCLGRIND,
        POCL,
        suite,
        "-o",
        "ab",
        "--rounds",
        1,
        "--budget",
        0,
        "--threshold",
        1000,
        "--pair",
        "oclgrind/oclgrind-simulator=portable-computing-language/cpu",
    )
    (new,) = json.loads((clvet.directory / "ab/new.json").read_text())["results"]
    assert "1 pass on both sides" in outcome.out, outcome.err
    assert new["reference"].startswith("Oclgrind") and "opt-disable" not in new["reference"]
    ranking = clvet("rank", "ab/old.json", "ab/new.json")
    assert ranking.code == 0 and "over the 1 case that all ran alike" in ranking.out


def test_saved_outputs_serve_as_expected_files_and_a_baseline_catches_a_change(clvet):
    saving = clvet.run(write_suite(clvet, COUNT, COUNTING), *SIMULATED, "--save-expected", "saved")
    assert saving.code == 0 and "Saved saved/k.out.npy" in saving.err
    saved = np.load(clvet.directory / "saved/k.out.npy")
    assert saved.dtype == np.int32 and saved.tolist() == list(range(8))

    judged = case(buffers={"out": {"expected": "saved/k.out.npy"}}, args=["out"])
    before = clvet.run(write_suite(clvet, COUNT, judged), *SIMULATED, output="before.json")
    assert before.code == 0 and "self-judged" not in before.out
    assert clvet.run("--baseline", "before.json", "suite.json", *SIMULATED).code == 0
    after = clvet.run(
        "--baseline",
        "before.json",
        "suite.json",
        *SIMULATED,
        "--save-expected",
        "bad",
        fault=CORRUPT,
    )
    assert after.code == 1 and "1 newly failing" in after.out
    assert "Nothing saved for k" in after.err and not list(clvet.directory.glob("bad/*"))


def test_a_chain_takes_every_kind_of_argument_from_files_saved_on_windows(clvet):
    def windows(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    clvet.write(
        "mes noyaux/en-têtes/types.h",
        windows("""#pragma once
    typedef struct { char sign; float3 scale; short steps[3]; } Setting;"""),
    )
    clvet.write(
        "mes noyaux/chaîne.cl",
        windows("""#include "types.h"
    #include <types.h>
    kernel void paint(write_only image2d_t image, global const int *ramp, Setting by_value,
                      constant Setting *list, int2 pair) {
        int x = get_global_id(0), y = get_global_id(1);
        write_imagef(image, (int2)(x, y), by_value.sign * ramp[4 * y + x] * by_value.scale.z +
                     list[1].steps[2] + pair.y + SHIFT);
    }
    kernel void mirror(read_only image2d_t image, sampler_t sampler, local float *row,
                       global float *out, global int *none) {
        int x = get_local_id(0), y = get_global_id(1);
        row[x] = read_imagef(image, sampler, (int2)(x + 1, y)).x;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[4 * y + x] += row[3 - x] + (none != 0);
    }"""),
    )
    painted = -(10 + 2 * np.arange(12).reshape(3, 4)) * 0.5 + 7 + 200 + 3000
    right = 0.25 + painted[:, [3, 3, 2, 1]] * [[0], [1], [1]]
    clvet.write("mes noyaux/données.raw", right.astype("f4").tobytes())
    setting = {"struct": [{"char": -1}, {"float3": [0, 0, "1 / 2"]}, {"short": [5, 6, 7]}]}
    params = {
        "source": "chaîne.cl",
        "include_directories": "en-têtes",
        "options": "-DSHIFT=3000",
        "constants": {"w": 4, "h": "w - 1"},
        "buffers": {
            "ramp": {"type": "int", "shape": "w * h", "ramp": [10, 2]},
            "list": {"shape": 2, "fill": setting},
            "image": {"type": "float", "shape": ["h", "w"], "image": True, "role": "scratch"},
            "out": {
                "type": "float",
                "fill": 0.25,
                "expected": "données.raw",
                "tolerance": {"ulp": 0},
            },
        },
        "launches": [
            {
                "kernel": "paint",
                "global": ["w", "h"],
                "args": ["image", "ramp", setting, "list", {"int2": [100, 200]}],
            },
            {
                "kernel": "mirror",
                "global": ["w", 2],
                "offset": [0, 1],
                "local": ["w", 1],
                "args": ["image", {"sampler": {}}, {"local": "local_x * 4"}, "out", None],
            },
        ],
    }
    text = json.dumps({"cases": [case() | {"params": params}]}, indent=1, ensure_ascii=False)
    outcome = clvet.run(clvet.write("mes noyaux/é.json", windows(text)), "--rounds", 1)
    assert outcome.code == 0, outcome.out + outcome.err


def test_an_image_that_a_chain_changes_is_restored_for_each_timed_launch(clvet):
    source = """kernel void k(read_only image2d_t from, write_only image2d_t to) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagei(to, at, read_imagei(from, at) + 1);
    }"""
    image = {"type": "int4", "shape": [2, 3], "image": True}
    right = save(clvet, "right", np.arange(2, 26, dtype="i4"))
    buffers = {"a": image | {"ramp": [0, 1], "expected": right}, "b": image | {"role": "scratch"}}
    launches = [{"args": list(pair), "global": [3, 2]} for pair in ("ab", "ba")]
    chain = case() | {"params": {"source": "k.cl", "buffers": buffers, "launches": launches}}
    outcome = clvet.run(write_suite(clvet, source, chain), "--driver", OCLGRIND, "--rounds", 1)
    assert outcome.code == 0, outcome.out + outcome.err


def judge_in_place(clvet, buffers):
    """The status of each buffer's first contents as an output."""
    cases = [case(name, buffers={"b": buffer}, args=["b"]) for name, buffer in buffers.items()]
    outcome = clvet.run(write_suite(clvet, "kernel void k(global char *b) {}", *cases), *SIMULATED)
    assert outcome.report, outcome.err
    return statuses(outcome, "case")


def test_arrays_are_read_as_numpy_means_them(clvet):
    types = {"u1": "uchar", "i1": "char", "u2": "ushort", "i2": "short", "u4": "uint"}
    types |= {"i4": "int", "u8": "ulong", "i8": "long", "f4": "float", "f8": "double", "?": "uchar"}
    random = np.random.default_rng(2)
    buffers = {}
    for index in range(66):
        code = list(types)[index % len(types)]
        shape = tuple(random.integers(2, 5, index % 5))
        array = np.asarray(random.integers(0, 100, shape)).astype(code)
        stored = array.astype(random.choice(["<", ">"]) + code, order=random.choice(["C", "F"]))
        buffers[f"a{index}"] = {
            "type": types[code],
            "file": save(clvet, f"a{index}", stored, (1 + index % 3, 0)),
            "expected": clvet.write(f"a{index}.raw", array.tobytes("C")),
        }
    square = np.asfortranarray([[1, 2], [3, 4]], "i4")
    misread = clvet.write("misread.raw", square.tobytes("F"))
    control = {"type": "int", "file": save(clvet, "square", square), "expected": misread}
    found = judge_in_place(clvet, buffers | {"control": control})
    assert found == dict.fromkeys(buffers, "pass") | {"control": "wrong"}


@pytest.mark.parametrize("scale", [1e-20, 1e20])
def test_tolerances(clvet, scale):
    ulp = 2.0**-23
    one = 2.0 ** round(np.log2(scale))
    rows = {
        "default": (None, [1, 1.5, 0], [1 + 9 * ulp, 1.5, 9 * ulp], [1, 1.5, 1e-4]),
        "outlier": (None, [1, 1.5, 1e9], [1, 1.5, 1e9 + 999], [1.001, 1.5, 1e9]),
        "nan": (None, [1, np.nan], [1, np.nan], [np.nan, np.nan]),
        "number": (None, [np.nan, np.inf], [np.nan, np.inf], [1, np.inf]),
        "ulp": ({"ulp": 2}, [1], [1 + 2 * ulp], [1 + 3 * ulp]),
        "relative": ({"relative": 0.01}, [1, 0], [1.009, 0], [1, 1e-6]),
        "absolute": ({"absolute": 0.1 * one}, [0, 50], [0.09, 50.09], [0, 50.11]),
    }
    buffers = {}
    for name, (tolerance, *arrays) in rows.items():
        files = [
            save(clvet, f"{name}{i}", (np.array(a) * one).astype("f4"))
            for i, a in enumerate(arrays)
        ]
        for status, file in zip(("pass", "wrong"), files[1:], strict=True):
            buffers[f"{name}-{status}"] = {
                "file": file,
                "expected": files[0],
                "tolerance": tolerance,
            }
    large = save(clvet, "large", np.array([2**62]))
    buffers["integer-wrong"] = {"type": "long", "fill": str(2**62 + 1), "expected": large}
    special = save(clvet, "special", [np.inf, -np.inf, np.nan])
    buffers["special-pass"] = {"type": "float", "fill": ["inf", "-inf", "nan"], "expected": special}
    assert judge_in_place(clvet, buffers) == {name: name.split("-")[1] for name in buffers}


def test_the_default_tolerance_survives_contraction_in_sums_that_cancel(clvet):
    a, b = np.random.default_rng(3).normal(size=(2, 20000, 256)).astype("f4")
    fused = apart = np.zeros(256, "f4")
    for x, y in zip(a, b, strict=True):
        fused = (fused + x.astype("f8") * y).astype("f4")
        apart = apart + x * y
    assert np.max(abs(fused - apart) / abs(apart)) > 2e-5
    sums = {"file": save(clvet, "fused", fused), "expected": save(clvet, "apart", apart)}
    assert judge_in_place(clvet, {"sums": sums}) == {"sums": "pass"}


def test_a_table_beyond_constant_memory_is_a_skip(clvet):
    source = "kernel void k(constant int *t, global int *o) { o[get_global_id(0)] = t[1]; }"
    cases = [
        case(name, buffers={"t": INTS | {"shape": size, "fill": 1}, "o": INTS}, args=["t", "o"])
        for name, size in [("fits", 16384), ("beyond", 16385)]
    ]
    outcome = clvet.run(write_suite(clvet, source, *cases), *SIMULATED)
    assert statuses(outcome, "case") == {"fits": "pass", "beyond": "skip"}
    assert "65540 bytes of constant memory" in outcome.out


@pytest.mark.parametrize(
    "slip, words",
    [
        pytest.param("o[16384] = 1", 'overrun of "o"', id="past-an-output"),
        pytest.param("t[16384] = 1", 'overrun of "t"', id="past-an-input"),
        pytest.param("t[0] ^= 1", 'write to the input "t"', id="undone-by-the-next-launch"),
    ],
)
def test_a_stray_write_that_is_easy_to_miss_is_caught(clvet, slip, words):
    """Both buffers are exactly as large as constant memory."""
    source = f"kernel void k(global int *t, global int *o) {{ o[0] = 0; {slip}; }}"
    zeros = {"fill": 0, "expected": save(clvet, "zeros", np.zeros(16384, np.int32))}
    buffers = {"t": INTS | {"shape": 16384, "fill": 1}, "o": INTS | {"shape": 16384} | zeros}
    one = case(buffers=buffers, args=["t", "o"], **{"global": 1})
    outcome = clvet.run(write_suite(clvet, source, one), *SIMULATED)
    assert outcome.code == 1 and words in outcome.out


def test_a_misspelt_device_is_given_its_nearest_name(clvet):
    outcome = clvet.run(EXAMPLES / "add.json", *SIMULATED, "--device", "simulater")
    assert outcome.code == 3 and 'did you mean "Oclgrind Simulator"?' in outcome.err


def test_init_writes_a_suite_that_runs(clvet):
    clvet.write("include/area.h", "typedef struct { int x, width; float gain[2]; } Area;\n")
    clvet.write("src/types.cl", "#define GROUP 16\ntypedef float real;\n")
    source = """#include "area.h"
    // kernel void commented_out(global int *out) {}
    __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
    void gain(__global const real *in, __global real *out, Area area, constant Area *other,
              global const uchar (*table)[2], __local real *tile, const unsigned int count) {
        size_t i = get_global_id(0);
        tile[get_local_id(0)] = in[i] * area.gain[1] + other->width + table[i][1];
        if (i < count) out[i] = tile[get_local_id(0)];
    }
    kernel void copy(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imageui(out, at, read_imageui(in, sampler, at));
    }
    kernel void idle(int n) {}"""
    command = ["init", "src/types.cl", clvet.write("src/k.cl", source), "-I", "include/"]
    assert '"area.h" was not found' in clvet(*command[:3], "-o", "bare.json").out
    outcome = clvet(*command)
    assert "not found" not in outcome.out
    assert outcome.code == 0 and "idle is left out" in outcome.out and "macros" not in outcome.out
    outcome = clvet.run("src/k.json", *SIMULATED, "--work-groups", "8x8")
    assert statuses(outcome, "case") == {"gain": "pass", "copy": "pass"}, outcome.out

    clvet.write("src/k.json", "edited")
    assert clvet(*command).code == 2 and (clvet.directory / "src/k.json").read_text() == "edited"


def test_init_sizes_buffers_by_the_launch_unless_the_kernel_reaches_further(clvet):
    bodies = {
        "if (i < n) out[i] += 2 * in[i];": ("n", "n"),
        "out[i + 1] = in[n - 1 - i];": ("n", "n"),
        "for (int j = 0; j < n; j++) { int at = i * n + j; out[i] += in[at]; }": ("n * n", "n"),
        "for (int j = 0; j < n * n; j++) out[i] += in[j];": ("n * n", "n"),
        "out[(int)in[i]] = in[i + 1];": ("n * n", "n"),
        "vstore4(in[i], i, out);": ("n", "n * n"),
        "if (i < 0) return; else out[i + n] = in[get_global_id(0)];": ("n", "n * n"),
    }
    head = "(global const float *in, global float *out, int n) { int i = get_global_id(0);"
    source = "".join(f"kernel void k{i}{head} {body} }}\n" for i, body in enumerate(bodies))
    assert "`clvet init k.cl`" in clvet("run", clvet.write("k.cl", source)).err
    assert 'k2: "in" (float) may be indexed past' in clvet("init", "k.cl").out
    cases = json.loads((clvet.directory / "k.json").read_text())["cases"]
    shapes = [tuple(each["shape"] for each in c["params"]["buffers"].values()) for c in cases]
    assert shapes == list(bodies.values())

    assert 'did you mean "kernel/k0"?' in clvet("run", "k.json", "--only", "k0").err
    only = "kernel/k0/plain/wg=32/q=1,kernel/k[15]"
    outcome = clvet.run("k.json", *SIMULATED, "--only", only, "--work-groups", 32)
    assert statuses(outcome, "case") == {"k0": "pass", "k1": "wrong", "k5": "pass"}
    assert {result["work"] for result in outcome.results.values()} == {256}
