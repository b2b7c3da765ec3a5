"""Suites, kernels and reports as editors save them, under any locale, and past the limits."""

import codecs
import json
import os
import re
import subprocess

import pytest
from conftest import OCLGRIND, SOURCE
from reports import report, timed

KERNEL = """#include "empty.h"
// Größe
kernel void scale(global float *y, float by) { y[get_global_id(0)] = FACTOR * by; }
"""
PARAMS = {
    "source": "k.cl",
    "defines": {"FACTOR": [0.5, 1234.5]},
    "buffers": {"y": {"type": "float", "shape": 4, "tolerance": {"relative": 0.25}}},
    "args": ["y", {"float": "1.5 * 3"}],
    "global": 4,
}
SUITE = {"rounds": 0, "cases": [{"workload": "kernel", "name": "größe", "params": PARAMS}]}
SIMULATED = ["--driver", OCLGRIND, "--reference", OCLGRIND]

SAVED_BY = {
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
}


def spread(value):
    return json.dumps(value, indent="\t", ensure_ascii=False)


def write_suite(clvet, save=str.encode):
    clvet.write("empty.h", "")
    clvet.write("k.cl", save(KERNEL))
    return clvet.write("suite.json", save(spread(SUITE)))


def findings(outcome):
    keys = ("id", "status", "message", "check", "fingerprint")
    return [[result[key] for key in keys] for result in outcome.results.values()]


def test_a_suite_and_its_kernel_as_windows_saves_them(clvet):
    plain = findings(clvet.run(write_suite(clvet), *SIMULATED))
    assert [found[1] for found in plain] == ["pass", "wrong"]
    for save in SAVED_BY.values():
        assert findings(clvet.run(write_suite(clvet, save), *SIMULATED)) == plain
        clvet.write("suite.json", save('{\n"name": "é",\n"round": 1}'))
        assert "suite.json:3: $: unknown key" in clvet("list", "suite.json").err


@pytest.mark.parametrize("save", SAVED_BY.values(), ids=SAVED_BY)
def test_reports_as_windows_saves_them(clvet, save):
    contents = report([timed("größe")])
    clvet.write("plain/report.json", contents)
    clvet.write("saved/REPORT.JSON", save(spread(contents)))
    plain, saved = (clvet("rank", directory).out for directory in ("plain", "saved"))
    assert "größe" in plain and saved == plain.replace("plain/report.json", "saved/REPORT.JSON")


@pytest.fixture
def comma_locale(tmp_path):
    """Settings for a locale that writes 1.234,5, and for a library that takes it up in every
    process, as some drivers do in the worker."""
    numbers = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\nEND LC_NUMERIC\n'
    subprocess.run(["localedef", "-c", "--quiet", tmp_path / "comma"], input=numbers, text=True)
    settings = {"LOCPATH": str(tmp_path), "LC_ALL": "comma"}
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=settings) == b"1,0"
    library = tmp_path / "locale.so"
    source = """#include <locale.h>
        __attribute__((constructor)) static void start(void) { setlocale(LC_ALL, ""); }"""
    command = ["cc", "-shared", "-fPIC", "-o", library, "-xc", "-"]
    subprocess.run(command, input=source, text=True, check=True)
    sanitizer = os.environ["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    return settings | {"LD_PRELOAD": str(library), "ASAN_OPTIONS": sanitizer}


def test_a_decimal_comma_changes_no_output(clvet, comma_locale):
    def outputs(env):
        run = clvet.run(write_suite(clvet), *SIMULATED, env=env)
        assert "5555.25" in run.out
        repro = clvet("repro", "report.json", *run.failures, *SIMULATED, "-o", "out", env=env)
        assert repro.code == 0
        program = next((clvet.directory / "out").glob("*.c")).read_text()
        stored = SOURCE / "results/pocl-3.1.json"
        pages = [
            clvet("render", stored, "--format", form, env=env).out
            for form in ("text", "markdown", "html", "junit", "csv")
        ]
        assert all(re.search(r"\d\.\d", page) for page in pages)
        return findings(run), run.report["devices"], program, pages

    assert outputs(comma_locale) == outputs({})


def array_suite(clvet):
    buffers = {"y": {"file": "big.npy", "role": "output"}}
    write_suite(clvet)
    case = SUITE["cases"][0] | {"params": PARAMS | {"buffers": buffers}}
    return clvet.write("suite.json", {"cases": [case]})


@pytest.mark.parametrize(
    "name, mebibytes, limit, arguments",
    [
        ("big.json", 4, "4.00 MiB", ["list", "big.json"]),
        ("big.json", 256, "256 MiB", ["render", "big.json"]),
        ("big.obj", 2048, "2.00 GiB", ["run", "smoke", "--mesh", "big.obj"]),
        ("big.exr", 4096, "4.00 GiB", ["run", "smoke", "--image", "big.exr"]),
        ("big.npy", 4096, "4.00 GiB", ["list", "suite.json"]),
    ],
)
def test_a_file_past_its_limit_is_refused_unread(clvet, name, mebibytes, limit, arguments):
    array_suite(clvet)
    size = (mebibytes << 20) + 1
    os.truncate(clvet.directory / clvet.write(name, "{"), size)
    outcome = clvet(*arguments, env={"OCL_ICD_VENDORS": OCLGRIND})
    assert outcome.code == 2
    assert f"{name}: the file has {size} bytes, over the limit of {limit}" in outcome.err
