"""scripts/fleet on a real Slurm. The tests share one, so each leaves both nodes in service."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from conftest import BUILD, POCL, SOURCE
from slurm import Slurm, wait_until

RUN = ["--", "--driver", POCL, "--only", "peak/latency", "--rounds", "1"]


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    if not shutil.which("sbatch"):
        pytest.skip("Slurm is not installed")
    cluster = Slurm(tmp_path_factory.mktemp("slurm"))
    if not cluster.address.startswith("127."):
        pytest.skip("this machine's name is not a loopback address, so Slurm would be reachable")
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()


@pytest.fixture
def fleet(slurm, tmp_path):
    def start(*arguments, clvet=BUILD / "clvet"):
        command = [sys.executable, SOURCE / "scripts/fleet", "--clvet", clvet, "-o", "out 5%j"]
        return subprocess.Popen(
            [*command, *arguments],
            cwd=tmp_path,
            env=os.environ | slurm.settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(*arguments, **options):
        process = start(*arguments, **options)
        out = process.communicate(timeout=300)[0]
        return process.returncode, out

    run.start, run.output = start, tmp_path / "out 5%j"
    return run


def stand_in(directory, script):
    path = directory / "stand-in"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def test_a_down_node_fails_the_run_and_is_filled_in_later(slurm, fleet):
    slurm("scontrol", "update", "NodeName=n2", "State=DOWN", "Reason=broken fan")
    try:
        code, out = fleet("--partition", "lab", "--comment", "passed on", *RUN)
    finally:
        slurm("scontrol", "update", "NodeName=n2", "State=RESUME")
    assert code == 1 and "n2: no report: the node is down (broken fan)" in out, out
    assert "FAIL: 1 of 2 nodes passed" in out
    job = slurm("scontrol", "show", "jobs", "--oneliner").splitlines()[-1]
    assert "Comment=passed on" in job and "OverSubscribe=NO" in job and " NodeList=n1" in job
    first = (fleet.output / "n1.json").read_text()
    assert json.loads(first)["summary"]["pass"] == 1
    assert "PASS" in (fleet.output / "n1.log").read_text()

    slurm.wait_until_idle()
    code, out = fleet("--partition", "lab", *RUN)
    assert code == 0 and "PASS: 2 of 2 nodes passed" in out, out
    assert "Ranking" in out and "n1.json" in out and "n2.json" in out
    assert (fleet.output / "n1.json").read_text() == first

    code, out = fleet("--partition", "lab", "--", "smoke")
    assert code == 2 and "holds reports of" in out

    report = json.loads(first)
    report["summary"]["verdict"] = "fail"
    (fleet.output / "n1.json").write_text(json.dumps(report))
    code, out = fleet("--partition", "lab", *RUN)
    assert code == 1 and "n1: fail; see clvet render" in out


def test_nodes_that_write_nothing_or_hang_are_named(slurm, fleet, tmp_path):
    script = r"[ $SLURMD_NODENAME = n1 ] || exec sleep 600; printf 'no \033[2Jdisk\n'"
    code, out = fleet("--nodes", "n[1-2]", "--deadline", "0.08", clvet=stand_in(tmp_path, script))
    assert code == 1 and "FAIL: 0 of 2" in out, out
    assert "n1: no report" in out and r"ends: no \x1b[2Jdisk" in out
    assert "n2: no report: timed out" in out
    slurm.wait_until_idle()


def test_an_interrupt_cancels_the_jobs(slurm, fleet, tmp_path):
    process = fleet.start("--nodes", "n1", clvet=stand_in(tmp_path, "exec sleep 600"))
    wait_until(lambda: "RUNNING" in slurm("squeue", "--format=%T"), "the job runs")
    process.terminate()
    assert "cancelled" in process.communicate(timeout=60)[0] and process.returncode == 130
    slurm.wait_until_idle()


def test_requests_that_slurm_cannot_meet(fleet):
    assert fleet("--partition", "nowhere") == (
        2,
        "fleet: Slurm has no node in the partition nowhere\n",
    )
    assert fleet("--nodes", "n1,n3") == (2, "fleet: Slurm has no node n3 in any partition\n")
    code, out = fleet("--nodes", "n1", "--gres", "gpu:8")
    assert code == 1 and "n1: no report: sbatch: error" in out and "gres" in out
