"""The first release's files keep working. Never edit tests/format-1 to make these pass.

Its report joins parts of several runs, so that it holds every status and key; unit/format_1.c
checks that each is read.
"""

import json

import pytest
from conftest import OCLGRIND, SOURCE
from test_run import validate

REPORT = SOURCE / "tests/format-1/report.json"
SUITE = SOURCE / "tests/format-1/suite.json"


@pytest.mark.parametrize("format", ["text", "markdown", "html", "junit", "csv"])
def test_the_report_shows_each_failure(clvet, format):
    outcome = clvet("render", REPORT, "--format", format)
    assert (outcome.code, outcome.err) == (0, "")
    for words in ("elements wrong", "clBuildProgram", "no answer within", "SIGABRT"):
        assert words in outcome.out


def test_the_report_can_be_compared_ranked_and_followed(clvet):
    stored = json.loads(REPORT.read_text())
    validate(stored)
    compared = json.loads(clvet("compare", REPORT, REPORT, "--json").out)
    assert compared["counts"]["missing"] == 0
    assert len(compared["results"]) == len(stored["results"])
    for command in ("rank", "history"):
        outcome = clvet(command, REPORT)
        assert outcome.code != 2 and outcome.err == "" and "Oclgrind" in outcome.out


def test_the_suite_has_the_same_configurations(clvet):
    rows = [line.split() for line in clvet("list", SUITE).out.splitlines() if line.startswith("  ")]
    counts = {row[0]: int(row[1]) for row in rows if "/" in row[0]}
    twice = ["voxelize", "stencil", "etc1s", "raytrace", "pathtrace"]
    once = [
        "kernel/chain",
        "reframe/all",
        "peak/all",
        "math/sqrt-float",
        "queue/chain-across-queues",
    ]
    expected = {"kernel/copy": 2, "tonemap/axes": 11} | dict.fromkeys(once, 1)
    assert (expected | {f"{workload}/all": 2 for workload in twice}).items() <= counts.items()


def test_the_suites_own_kernels_pass(clvet):
    drivers = ["--driver", OCLGRIND, "--reference", OCLGRIND]
    outcome = clvet.run(SUITE, "--only", "kernel", "--rounds", 0, *drivers)
    assert [result["status"] for result in outcome.report["results"]] == ["pass"] * 3
