"""The commands' options, exit codes and reports, on a good driver."""

import json
import os
import shutil
import subprocess

import jsonschema
import pytest
from conftest import BUILD, POCL, SOURCE

SCHEMA = json.loads((SOURCE / "results/report.schema.json").read_text())
TINY = ["smoke", "--only", "peak/latency"]


def closed(schema):
    """The schema, but refusing keys that it does not describe."""
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if "required" in schema else {}
    return {key: closed(value) for key, value in schema.items()} | extra


def validate(report):
    jsonschema.validate(report, closed(SCHEMA))


def test_a_report_holds_the_sweep_and_fits_the_schema(clvet):
    options = ["--work-groups", "auto,8,65536", "--queues", "1,3", "--rounds", 2, "--seed", 7]
    outcome = clvet.run(
        *["quick", "--only", "tonemap/special", "--variants", "plain", *options],
        env={"API_TOKEN": "hunter2", "POCL_MAX_PTHREAD_COUNT": "2"},
        fault={"kind": "drop-group", "local": 8},
    )
    validate(outcome.report)
    assert outcome.code == 1 and outcome.err == ""
    assert [(r["work_group"], r["queues"], r["status"]) for r in outcome.report["results"]] == [
        (group, queues, status)
        for group, status in [(None, "pass"), ([8], "wrong"), ([65536], "skip")]
        for queues in (1, 3)
    ]
    first = outcome.report["results"][0]
    assert first["throughput"]["value"] == pytest.approx(333 * 77e9 / first["time"]["median_ns"])
    assert len(first["time"]["rounds"]) == 2 and outcome.report["suite"]["seed"] == 7
    assert outcome.report["host"]["environment"] == {"POCL_MAX_PTHREAD_COUNT": "2"}
    assert "hunter2" not in json.dumps(outcome.report)
    assert not os.listdir(clvet.directory / "tmp")


@pytest.mark.parametrize(
    "path", sorted(set(SOURCE.glob("results/*.json")) - set(SOURCE.glob("results/*.schema.json")))
)
def test_the_stored_reports_open_whole(clvet, path):
    report = json.loads(path.read_text())
    validate(report)
    outcome = clvet("render", path, "--format", "csv")
    assert outcome.code == 0 and len(outcome.out.splitlines()) == 1 + len(report["results"])


def test_without_a_path_each_report_is_new(clvet):
    for _ in range(2):
        assert clvet("run", *TINY, "--work-groups", 65536).code == 3
    assert len(list(clvet.directory.glob("clvet-results/*.json"))) == 2


def test_devices_names_a_driver_that_cannot_be_loaded(clvet):
    with open(POCL) as icd:
        library = icd.read()
    clvet.write("vendors/good.icd", library)
    clvet.write("vendors/twin.icd", library.strip() + "\r\n")
    clvet.write("vendors/gone.icd", "libgone.so\n")
    env = {"OCL_ICD_VENDORS": str(clvet.directory / "vendors")}
    shown = clvet("devices", env=env)
    assert "work-group limit" in shown.out and "libgone.so" in shown.out
    assert len(json.loads(clvet("devices", "--json", env=env).out)["devices"]) == 1

    failed = clvet.run(*TINY, env=env)
    validate(failed.report)
    assert failed.code == 1 and "gone.icd failed" in failed.out.splitlines()[0]
    assert clvet.run(*TINY, "--device", "cpu", env=env).code == 0
    named = ["--driver", POCL, "--driver", "vendors/gone.icd", "--work-groups", 65536]
    assert clvet.run(*TINY, *named, "--device", "cpu").code == 1


def test_a_worker_that_cannot_start_is_no_drivers_fault(clvet):
    shutil.copy(BUILD / "clvet", clvet.directory)
    worker = clvet.directory / clvet.write("clvet-worker", "#!/bin/sh\necho no loader; exit 127\n")
    worker.chmod(0o755)
    command = [clvet.directory / "clvet", "devices", "--driver", POCL]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and "cannot start" in done.stderr and "no loader" in done.stderr


@pytest.mark.parametrize(
    "options, fault, words",
    [
        (["--device", "gpu"], None, "matches no device"),
        (["--device", "cpu", "--device", "nothing"], None, "matches no device"),
        (["--driver", POCL], {"kind": "no-device"}, "has no device"),
        ([], {"kind": "no-device"}, "has no device"),
    ],
)
def test_no_device_is_not_a_pass(clvet, options, fault, words):
    outcome = clvet.run(*TINY, *options, fault=fault)
    assert outcome.code == 3 and words in outcome.out + outcome.err


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["rum"], 'did you mean "run"'),
        (["run", "quik"], 'did you mean "quick"'),
        (["run", "--only", "tonemapp"], "tonemapp"),
        (["run", "--queues", "51"], "--queues"),
        (["run", "--work-groups", "8y8"], "--work-groups"),
        (["run", "--seed", "-1"], "--seed"),
        (["run", "--timeout", "0"], "--timeout"),
        (["run", "--timeout", "inf"], "--timeout"),
        (["run", "--rounds", "-2147483648"], "--rounds"),
        (["run", "--device", ""], "--device"),
        (["run", "--colour"], "--help"),
        (["run", "--mesh", "none.obj"], "none.obj"),
        (["run", "--image", "none.png"], "none.png"),
        (["run", "--driver", "none.icd"], "none.icd"),
        (["run", "-o", "/proc/report.json"], "/proc/report.json"),
        (["run", "-o", "tmp"], "tmp"),
    ],
)
def test_bad_usage_is_explained(clvet, arguments, words):
    outcome = clvet(*arguments)
    assert (outcome.code, outcome.out) == (2, "") and words in outcome.err


def test_a_file_that_no_case_uses_is_mentioned(clvet):
    file = clvet.write("part.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n")
    outcome = clvet.run("smoke", "--only", "tonemap", "--mesh", file, fault={"kind": "no-device"})
    assert "None of the chosen cases uses --mesh" in outcome.err and "--image" not in outcome.err


def test_a_report_never_replaces_an_input(clvet):
    mesh = "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n"
    file = clvet.write("part.obj", mesh)
    assert clvet("run", "smoke", "--mesh", file, "-o", file).code == 2
    assert (clvet.directory / file).read_text() == mesh


def test_list_shows_suites_and_cases(clvet):
    assert all(name in clvet("list").out for name in ("smoke", "quick", "conformance", "full"))
    assert "tonemap/360p" in clvet("list", "quick").out
