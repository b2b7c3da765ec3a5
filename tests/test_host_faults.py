"""Trouble on the host ends with a clear message, costs no report, and is no driver's fault."""

import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
import reports
from conftest import OCLGRIND
from test_faults import suite, wait_until, workers_of

TINY = ["smoke", "--only", "peak/latency"]
RUN = ["run", *TINY, "--driver", OCLGRIND]
AB = ["ab", OCLGRIND, OCLGRIND, *TINY]
FULL = "No space left on device"


def stored(path):
    return json.loads(path.read_text())


@pytest.fixture
def small_disk(clvet):
    """Mounts a small disk that only clvet sees, and returns the way in for the test."""
    holders = []

    def mount(place, size):
        (clvet.directory / place).mkdir(exist_ok=True)
        script = f"mount -t tmpfs -o size={size} small {place} && echo && exec cat"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        holder = subprocess.Popen(
            ["unshare", "-rm", "sh", "-c", script], cwd=clvet.directory, **pipes
        )
        holders.append(holder)
        if not holder.stdout.readline():
            pytest.skip("this system lets no user mount a disk in a namespace")
        clvet.launcher = ["nsenter", f"-t{holder.pid}", "-U", "-m", "-w", "--preserve-credentials"]
        return Path(f"/proc/{holder.pid}/root{clvet.directory / place}")

    yield mount
    for holder in holders:
        holder.communicate()


def fill(disk):
    with contextlib.suppress(OSError):
        (disk / "filling").write_bytes(bytes(32 << 20))


@contextlib.contextmanager
def paused_run(clvet, *options):
    """A run whose only launch hangs. The end of the block kills its worker."""
    hung = clvet.directory / "hung"
    process = clvet.start(*RUN, *options, fault={"kind": "hang", "once": str(hung)})
    wait_until(hung.exists)
    (worker,) = workers_of(clvet)
    try:
        yield process
    finally:
        os.kill(worker, signal.SIGKILL)


def test_a_full_disk_costs_no_earlier_file_and_leaves_no_empty_one(clvet, small_disk):
    disk = small_disk("clvet-results", "16k")
    (disk / "kept.json").write_text("earlier")
    fill(disk)
    report = clvet.write("report.json", reports.report([reports.result()]))
    kept = ["-o", "clvet-results/kept.json"]
    for command in (RUN, AB, RUN + kept, ["render", report, *kept]):
        outcome = clvet(*command)
        assert (outcome.code, outcome.out) == (2, "") and FULL in outcome.err
    assert sorted(os.listdir(disk)) == ["filling", "kept.json"]
    assert (disk / "kept.json").read_text() == "earlier"


def test_a_disk_that_fills_during_a_run_keeps_the_last_report(clvet, small_disk):
    disk = small_disk("out", "64k")
    with paused_run(clvet, "-o", "out/report.json") as process:
        fill(disk)
    _, err = process.communicate()
    assert process.returncode == 2 and "out/report.json is incomplete" in err and FULL in err
    assert stored(disk / "report.json")["summary"]["verdict"] == "incomplete"
    assert sorted(os.listdir(disk)) == ["filling", "report.json"]


def test_a_full_temporary_disk_is_not_blamed_on_the_driver(clvet, small_disk):
    disk = small_disk("tmp", "20m")
    with paused_run(clvet, "-o", "report.json") as process:
        fill(disk)
    _, err = process.communicate()
    assert process.returncode == 2 and "TMPDIR" in err and FULL in err
    report = stored(clvet.directory / "report.json")
    assert (report["complete"], report["results"]) == (False, [])

    before = clvet.run(*RUN[1:])
    assert (before.code, before.report) == (2, None) and "TMPDIR" in before.err
    assert os.listdir(disk) == ["filling"]


def test_buffers_need_no_room_in_dev_shm(clvet, small_disk):
    fill(small_disk("/dev/shm", "4k"))
    assert clvet.run("smoke", "--only", "peak/upload", "--driver", OCLGRIND).code == 0


@pytest.mark.parametrize("limit, status", [("max", "pass"), (str(1 << 20), "skip")])
def test_a_containers_memory_limit_is_kept(clvet, small_disk, limit, status):
    (small_disk("/sys/fs/cgroup", "4k") / "memory.max").write_text(limit + "\n")
    (result,) = clvet.run(suite(clvet, size=(256, 256), rounds=0)).results.values()
    assert result["status"] == status
    assert ("of host memory; the limit is 1" in result["message"]) == (status == "skip")


@pytest.mark.parametrize(
    "command",
    [
        [*RUN, "-o"],
        [*RUN, "-o", "kept.json", "--save-images"],
        [*RUN, "-o", "kept.json", "--save-expected"],
        [*AB, "-o"],
        ["render", "kept.json", "-o"],
        ["init", "add.cl", "-o"],
    ],
    ids=["run", "images", "expected", "ab", "render", "init"],
)
def test_an_unwritable_output_is_found_before_any_launch(clvet, command):
    clvet.write("add.cl", "kernel void add(global int *a) { a[0]++; }")
    earlier = reports.report([reports.result()])
    kept = clvet.directory / clvet.write("kept.json", earlier)
    launched = clvet.directory / "launched"
    for path, words in [("/proc/out", "/proc"), ("add.cl/out", "Not a directory"), ("", "empty")]:
        outcome = clvet(*command, path, fault={"kind": "skip", "once": str(launched)})
        assert (outcome.code, outcome.out) == (2, "") and "cannot write" in outcome.err
        assert words in outcome.err and not launched.exists() and stored(kept) == earlier


def test_repro_finds_an_unwritable_directory_before_any_launch(clvet):
    (id,) = clvet.run(suite(clvet), "--driver", OCLGRIND, fault={"kind": "skip"}).failures
    launched = clvet.directory / "launched"
    repro = ["repro", "report.json", id, "--driver", OCLGRIND, "-o", "/proc/out"]
    outcome = clvet(*repro, fault={"kind": "skip", "once": str(launched)})
    assert outcome.code == 2 and "cannot write in /proc/out" in outcome.err
    assert not launched.exists()


def test_a_file_keeps_its_permissions_and_its_link(clvet):
    if os.geteuid() == 0:
        clvet.launcher = ["setpriv", "--bounding-set=-dac_override"]
    render = ["render", clvet.write("report.json", reports.report([reports.result()])), "-o"]
    page = clvet.directory / clvet.write("page.txt", "earlier")
    (clvet.directory / "link.txt").symlink_to(page)
    page.chmod(0o400)
    assert "Permission denied" in clvet(*render, "link.txt").err and page.read_text() == "earlier"
    page.chmod(0o600)
    assert clvet(*render, "link.txt").code == 0
    assert page.read_text().startswith("PASS") and page.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("fault, code", [(None, 2), ({"kind": "skip"}, 1)])
def test_a_closed_pipe_costs_no_report_and_hides_no_failure(clvet, fault, code):
    reader, writer = os.pipe()
    os.close(reader)
    outcome = clvet.run(*RUN[1:], stdout=writer, fault=fault)
    os.close(writer)
    assert outcome.err == "clvet: cannot write to standard output: Broken pipe\n"
    assert outcome.code == code and outcome.report["complete"]
    assert not os.listdir(clvet.directory / "tmp")


@pytest.mark.parametrize("words", [["--help"], ["run", "--help"], ["help", "rank"], ["list"]])
def test_output_to_a_full_device_is_an_error(clvet, words):
    with open("/dev/full", "w") as full:
        outcome = clvet(*words, stdout=full)
    assert (outcome.code, outcome.err) == (2, f"clvet: cannot write to standard output: {FULL}\n")


def test_a_closed_output_is_not_taken_over_by_another_file(clvet):
    outcome = clvet.run(*RUN[1:], preexec_fn=lambda: os.close(1))
    assert outcome.code == 2 and "Bad file descriptor" in outcome.err


def test_two_runs_at_once_never_share_a_report(clvet):
    with paused_run(clvet, "-o", "out/new.json") as first:
        for command in ([*RUN, "-o", "./out/new.json"], [*AB, "-o", "out"]):
            second = clvet(*command)
            assert second.code == 2 and "another clvet is writing" in second.err
        assert clvet(*RUN, "-o", "out/other.json").code == 0
    first.communicate()
    assert stored(clvet.directory / "out/new.json")["summary"]["crash"] == 1
    assert sorted(os.listdir(clvet.directory / "out")) == ["new.json", "other.json"]


def test_runs_that_start_together_each_get_a_new_report(clvet):
    runs = [clvet.start(*RUN, "--seed", seed, "--work-groups", 65536) for seed in range(3)]
    assert [run.communicate()[1] for run in runs] == [""] * 3
    written = map(stored, clvet.directory.glob("clvet-results/*"))
    assert sorted(report["suite"]["seed"] for report in written) == [0, 1, 2]
