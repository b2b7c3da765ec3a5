"""Fixtures for running the built program, on PoCL unless a test names other drivers."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("CLVET_BUILD", SOURCE))
POCL = os.environ.get("CLVET_TEST_DRIVER", "/etc/OpenCL/vendors/pocl.icd")
OCLGRIND = "/usr/lib/oclgrind/liboclgrind-rt-icd.so"
LAYER = BUILD / "tests/layer/faults.so"

# Oclgrind deletes its images as the wrong C++ type. clvet has no C++ for this check to look at.
os.environ.setdefault("ASAN_OPTIONS", "new_delete_type_mismatch=0")


def fault_settings(fault):
    """The variables that inject a fault, as tests/layer/layer.h describes."""
    return {"OPENCL_LAYERS": str(LAYER), "CLVET_FAULT": json.dumps(fault)}


@dataclass
class Outcome:
    code: int
    out: str
    err: str
    report: dict = None

    @property
    def results(self):
        return {result["id"]: result for result in self.report["results"]}

    @property
    def failures(self):
        return {id: r for id, r in self.results.items() if r["status"] not in ("pass", "skip")}


class Clvet:
    """Runs clvet in a directory of its own, whose `tmp` is its temporary directory."""

    def __init__(self, directory):
        self.directory = directory
        self.launcher = []
        (directory / "tmp").mkdir()

    def start(self, *arguments, fault=None, env=None, **options):
        settings = {k: v for k, v in os.environ.items() if not k.startswith("OCL_ICD")}
        settings |= {"OCL_ICD_VENDORS": POCL, "TMPDIR": str(self.directory / "tmp")}
        settings |= (fault_settings(fault) if fault else {}) | (env or {})
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        command = [*self.launcher, BUILD / "clvet", *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.directory, env=settings, text=True, **options)

    def __call__(self, *arguments, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate(timeout=600)
        assert "Sanitizer" not in err and "runtime error" not in err, err
        return Outcome(process.returncode, out, err)

    def run(self, *arguments, output="report.json", **options):
        """`clvet run`, with the report that it wrote."""
        path = self.directory / output
        path.unlink(missing_ok=True)
        outcome = self("run", *arguments, "-o", output, **options)
        outcome.report = json.loads(path.read_text()) if path.exists() else None
        return outcome

    def write(self, name, contents):
        """Writes text, bytes or JSON, and returns the file's name."""
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = contents if isinstance(contents, (str, bytes)) else json.dumps(contents)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name


@pytest.fixture
def clvet(tmp_path):
    return Clvet(tmp_path)


@pytest.fixture
def sample_data():
    """A directory of real meshes and images, which is no part of the repository."""
    path = Path(os.environ.get("CLVET_DATA", SOURCE.parent / "shared/data"))
    if not path.is_dir():
        pytest.skip("no sample data: set CLVET_DATA to a directory of meshes and images")
    return path


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors, skipped = (
            len(reporter.stats.get(key, [])) for key in ("passed", "failed", "error", "skipped")
        )
        tail = f", {skipped} skipped" if skipped else ""
        reporter.write_line(f"{passed} passed, {failed + errors} failed{tail}")
