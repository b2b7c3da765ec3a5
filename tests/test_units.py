"""Runs each C test under tests/unit as a test of its own."""

import os
import subprocess

import pytest
from conftest import BUILD, SOURCE


def unit_tests():
    for source in sorted((SOURCE / "tests/unit").glob("*.c")):
        program = BUILD / "tests/unit" / f"{source.stem}.test"
        listing = subprocess.run([program, "-l"], capture_output=True, text=True, check=True).stdout
        paths = [line for line in listing.splitlines() if line.startswith("/")]
        assert paths, f"{program} lists no tests"
        yield from (pytest.param(program, path, id=path) for path in paths)


@pytest.mark.parametrize("program, path", list(unit_tests()))
def test_unit(program, path):
    settings = os.environ | {"G_TEST_SRCDIR": str(SOURCE)}
    done = subprocess.run(
        [program, "-p", path], cwd=SOURCE, env=settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    if "# SKIP" in done.stdout:
        pytest.skip(done.stdout.split("# SKIP")[1].splitlines()[0].strip())
    assert f"ok 1 {path}" in done.stdout
