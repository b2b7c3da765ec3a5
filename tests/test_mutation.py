"""The quick part of the mutation benchmark, and the benchmark's own way of counting."""

import os
import subprocess
import sys

import pytest
from conftest import BUILD, POCL, SOURCE

# Stands in for clvet. A fault gives the statuses of two results, in a part and in the whole.
FAKE = """#!{python}
import json, os, sys
fault = json.loads(os.environ["CLVET_FAULT"])
statuses = fault.get("whole" if "--only=*" in sys.argv else "part", ["pass", "wrong"])
results = [
    dict(id=str(i), device="d", status=status, message=fault.get("message", ""))
    for i, status in enumerate(statuses)
]
json.dump(dict(results=results), open(sys.argv[-1], "w"))
"""


def mutate(build, *arguments):
    command = [sys.executable, SOURCE / "scripts/mutate", *arguments]
    settings = os.environ | {"CLVET_BUILD": str(build)}
    done = subprocess.run(command, env=settings, capture_output=True, text=True, timeout=600)
    return done.returncode, done.stdout + done.stderr


def test_the_quick_mutants_meet_their_fates():
    code, out = mutate(BUILD, "--quick", "--parts-only", "--driver", POCL)
    assert (code, out.splitlines()[-1]) == (0, "5 caught, 1 allowed"), out


@pytest.mark.parametrize(
    "table, code, fate",
    [
        ('fault = { part = ["wrong", "wrong"] }', 0, "caught"),
        ('fault = { whole = ["crash", "wrong"] }', 0, "caught"),
        ('fault = { part = ["pass", "crash"] }', 1, "survived"),
        ('fault = { part = ["skip", "wrong"] }', 1, "survived"),
        ('fault = { part = ["error", "wrong"], message = "clBuildProgram failed" }', 1, "invalid"),
        ('legal = "why"\nfault = { kind = "harmless" }', 0, "allowed"),
        ('legal = "why"\nfault = { part = ["wrong", "wrong"] }', 1, "accused"),
    ],
)
def test_only_a_new_failure_of_a_program_that_builds_counts(tmp_path, table, code, fate):
    (tmp_path / "tests/layer").mkdir(parents=True)
    (tmp_path / "tests/layer/faults.so").touch()
    (tmp_path / "clvet").write_text(FAKE.format(python=sys.executable))
    (tmp_path / "clvet").chmod(0o755)
    (tmp_path / "mutants.toml").write_text(f'[mutant]\nonly = "some"\n{table}\n')
    status, out = mutate(tmp_path, "--mutants", tmp_path / "mutants.toml")
    assert (status, out.splitlines()[-1]) == (code, f"1 {fate}"), out
