"""A reproducer fails while its fault lives, passes once it is gone, and trusts no report."""

import json
import os
import shlex
import struct
import subprocess
import zlib

import pytest
from conftest import LAYER, OCLGRIND, POCL, fault_settings

STRICT = ["-std=c11", "-pedantic", "-Wall", "-Wextra", "-Wno-overlength-strings", "-Werror"]
FILL = "memory/fill-4/probe/wg=auto/q=1"
SHORT_FILL = {"kind": "short-command", "command": "fill"}


class Reproducer:
    """The program that `clvet repro` writes for a result of report.json, compiled."""

    def __init__(self, clvet, id, *options, fault=None):
        self.outcome = clvet("repro", "report.json", id, "-o", "out", *options, fault=fault)
        assert self.outcome.code == 0, self.outcome.err
        self.directory = clvet.directory / "out"
        self.text = (self.directory / "repro.c").read_text()
        # A sanitized layer loads only into a sanitized program.
        sanitizers = ["-fsanitize=address,undefined"] * (b"__asan_init" in LAYER.read_bytes())
        command = ["cc", *STRICT, *sanitizers, "repro.c", "-lOpenCL"]
        subprocess.run(command, cwd=self.directory, check=True)

    def __call__(self, *arguments, fault=None):
        settings = {"OCL_ICD_VENDORS": POCL, "POCL_CACHE_DIR": str(self.directory.parent / "cache")}
        settings = os.environ | settings | (fault_settings(fault) if fault else {})
        command = ["./a.out", *arguments]
        done = subprocess.run(
            command, cwd=self.directory, env=settings, capture_output=True, text=True, timeout=600
        )
        return done.returncode, done.stdout

    def shows(self, fault, words):
        code, out = self(fault=fault)
        assert code == 1 and words in out and out.endswith("FAIL\n"), out

    def passes(self, fault=None):
        code, out = self(fault=fault)
        assert code == 0 and out.endswith("PASS\n"), out


def probe(clvet, only, *options, fault=None):
    return clvet.run("conformance", "--only", only, *options, fault=fault)


def edit_report(clvet, change):
    report = json.loads((clvet.directory / "report.json").read_text())
    change(report)
    clvet.write("report.json", report)


def read_png(path):
    """The rows of an 8-bit RGBA picture, as lists of pixels."""
    data = path.read_bytes()
    width, height = struct.unpack(">II", data[16:24])
    raw = zlib.decompressobj().decompress(data[data.index(b"IDAT") + 4 :])
    rows = [[0] * (4 * width + 4)]
    for y in range(height):
        method, *line = raw[y * (4 * width + 1) : (y + 1) * (4 * width + 1)]
        row = [0] * 4
        for byte, up, corner in zip(line, rows[-1][4:], rows[-1], strict=False):
            left = row[-4]
            paeth = min((left, up, corner), key=lambda value: abs(left + up - corner - value))  # noqa: B023
            row.append((byte + (0, left, up, (left + up) // 2, paeth)[method]) % 256)
        rows.append(row)
    return [[tuple(row[x : x + 4]) for x in range(4, len(row), 4)] for row in rows[1:]]


def test_the_command_that_a_failure_shows_gives_its_reproducer(clvet):
    outcome = probe(clvet, "memory/fill-4", "--memory", "copy", fault=SHORT_FILL)
    assert f"clvet repro report.json {FILL} -o repro" in outcome.out
    reproducer = Reproducer(clvet, FILL, fault=SHORT_FILL)
    assert outcome.results[FILL]["message"].split(";")[0] in reproducer.text
    reproducer.shows(SHORT_FILL, "target[144]: expected ")
    reproducer.shows({"kind": "long-fill"}, 'stray write in "target" (260 bytes), byte 160')
    reproducer.passes()
    assert reproducer("no such device")[0] == 2


@pytest.mark.parametrize(
    "name, memory, fault",
    [
        ("copy-sub-buffers", "host-ptr", {"kind": "no-origin"}),
        ("read-large", "mapped", {"kind": "short-command", "command": "read"}),
        ("write-unaligned", "copy", {"kind": "aligned-offset", "command": "write"}),
    ],
)
def test_transfers_and_memory_modes(clvet, name, memory, fault):
    [id] = probe(clvet, f"memory/{name}", "--memory", memory, fault=fault).failures
    reproducer = Reproducer(clvet, id)
    assert ("clEnqueueMapBuffer" in reproducer.text) == (memory != "copy")
    reproducer.shows(fault, "expected")
    reproducer.passes()
    if name == "read-large":
        next(reproducer.directory.glob("*.bin")).write_bytes(b"cut short")
        assert reproducer()[0] == 2


def test_threads_wait_for_each_others_queues(clvet):
    fault = {"kind": "lost-queue", "queues": 2}
    options = ["--work-groups", "7", "--submission", "locked"]
    [id] = probe(clvet, "queue/chain-across-queues", *options, fault=fault).failures
    reproducer = Reproducer(clvet, id)
    assert "work_on_queue_2" in reproducer.text and "&driver_lock" in reproducer.text
    reproducer.shows(fault, "out[0]: expected")
    reproducer.shows({"kind": "error"}, "clEnqueueNDRangeKernel")
    reproducer.shows({"kind": "corrupt", "arg": 1, "offset": -1, "bytes": 1}, "overrun of")
    assert reproducer(fault={"kind": "crash"})[0] != 0
    reproducer.passes()


def test_a_probe_that_fails_only_in_company_keeps_it(clvet):
    fault = {"kind": "edit", "pattern": r"(?s)r = exp\(x\);(?=.*log\(x)", "to": "r = 1;"}
    [id] = probe(clvet, "math/exp-float,math/log-float", "--work-groups", "7", fault=fault).failures
    reproducer = Reproducer(clvet, id, fault=fault)
    assert "only among the other probes" in reproducer.text and "log(x)" in reproducer.text


def test_company_is_kept_on_the_reports_word_without_the_device(clvet):
    probe(clvet, "memory/fill-4,memory/fill-8", "--memory", "copy")

    def fail_elsewhere(report):
        report["devices"][0]["driver_version"] = "not installed"
        for result in report["results"]:
            result |= {"status": "crash", "message": "only in a program of 2 probes: SIGSEGV"}

    edit_report(clvet, fail_elsewhere)
    reproducer = Reproducer(clvet, FILL)
    assert "--driver" in reproducer.outcome.out
    assert reproducer.text.count("CHECK(clEnqueueFillBuffer") == 2
    reproducer.passes(fault={"kind": "narrow-pattern", "bytes": 4})
    reproducer.shows(SHORT_FILL, "4 wrong")


def test_a_wrong_image_is_pictured(clvet):
    case = {"workload": "tonemap", "name": "small", "params": {"width": 64, "height": 32}}
    suite = clvet.write("suite.json", {"rounds": 0, "cases": [case | {"variants": ["plain"]}]})
    fault = {"kind": "corrupt", "arg": 1, "offset": 16 * (64 * 5 + 9) + 1, "bytes": 1}
    [id] = clvet.run(suite, "--seed", 7, "--work-groups", "max", fault=fault).failures
    reproducer = Reproducer(clvet, id, fault=fault)
    expected, actual, difference = (
        read_png(reproducer.directory / f"{name}.png")
        for name in ("expected", "actual", "difference")
    )
    pixels = [(x, y) for y in range(32) for x in range(64)]
    assert [(x, y) for x, y in pixels if difference[y][x] == (255, 0, 0, 255)] == [(9, 5)]
    assert all(expected[y][x] == actual[y][x] for x, y in pixels if (x, y) != (9, 5))
    assert len({expected[y][x] for x, y in pixels}) > 100
    reproducer.shows(fault, f"[{4 * (64 * 5 + 9)}]: expected ")
    reproducer.shows({"kind": "skip", "after": 10}, "wrong in launch 11")
    reproducer.passes()

    clvet.write("suite.json", {"cases": [case | {"params": {"width": 64, "height": 33}}]})
    refused = clvet("repro", "report.json", id, "-o", "out")
    assert refused.code == 2 and "fingerprint" in refused.err and "--force" in refused.err
    assert (reproducer.directory / "actual.png").exists()
    edit_report(clvet, lambda report: report["results"][0].update(status="error"))
    assert "not quite the test that ran" in Reproducer(clvet, id, "--force").text
    assert not list(reproducer.directory.glob("*.png"))


KERNEL = r"""/* "Quoted", with a trigraph??! and a backslash \ */
kernel void flip(read_only image2d_t int_, sampler_t sampler, global float4 *main, local int *pad)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    main[at.y * 8 + at.x] = SCALE * read_imagef(int_, sampler, (int2)(8 - at.x, at.y));
}
"""


def test_a_users_kernel_is_judged_by_the_reference(clvet):
    params = {
        "source": "flip.cl",
        "options": "-DSCALE=2.0f",
        "buffers": {
            "int_": {"type": "float4", "shape": [4, 8], "image": True, "random": [1, 2]},
            "main": {"type": "float4", "shape": [4, 8]},
        },
        "args": ["int_", {"sampler": {"addressing": "clamp"}}, "main", {"local": 64}],
        "global": [8, 4],
    }
    clvet.write("flip.cl", KERNEL)
    case = {"workload": "kernel", "name": "flip", "params": params}
    fault = {"kind": "addressing", "from": 0x1132, "to": 0x1131}
    [id] = clvet.run(
        clvet.write("suite.json", {"cases": [case]}), "--rounds", 0, fault=fault
    ).failures

    (clvet.directory / "suite.json").rename(clvet.directory / "moved.json")
    assert "--suite" in clvet("repro", "report.json", id).err
    edit_report(clvet, lambda r: r["results"][0].update(status="error", reference="another"))
    reproducer = Reproducer(clvet, id, "--suite", "moved.json", "--force")
    assert "the right answer came from another" in reproducer.outcome.out
    assert "fingerprint" not in reproducer.outcome.out
    assert "CL_ADDRESS_CLAMP," in reproducer.text
    assert "{CL_RGBA, CL_FLOAT}" in " ".join(reproducer.text.split())
    reproducer.shows(fault, "main[0]: expected ")
    reproducer.passes()


HOSTILE = '*/ int planted; /* "; int planted; \\\n#error planted ??/\n\x1b[2J\u202e $(touch x) \\'


def test_a_report_stays_text(clvet):
    probe(clvet, "memory/fill-4,memory/buffer-queries", "--memory", "copy")

    def plant(report):
        [device] = report["devices"]
        for key in ("id", "name", "platform", "platform_version", "driver_version"):
            device[key] = HOSTILE
        report["host"] |= {"cpu": HOSTILE, "environment": {HOSTILE: HOSTILE}}
        for result in report["results"]:
            result |= {"device": HOSTILE, "message": HOSTILE * 5, "status": "wrong"}

    edit_report(clvet, plant)
    reproducer = Reproducer(clvet, FILL)
    reproducer.passes()
    assert not {"\x1b", "\u202e"} & set(reproducer.text)
    assert b"planted" not in subprocess.check_output(["nm", reproducer.directory / "a.out"])

    shown = clvet("repro", "report.json", "memory/buffer-queries/probe/wg=auto/q=1").out
    [line] = [line for line in shown.splitlines() if "clvet run" in line]
    words = shlex.split(line[line.index("clvet run") :])
    assert words[:5] == ["clvet", "run", "conformance", "--only", "memory/buffer-queries"]
    assert len(words) == 6 and "\x1b" not in shown


def test_a_host_probe_gives_a_command_that_works(clvet):
    [id] = probe(clvet, "memory/buffer-queries").results
    shown = clvet("repro", "report.json", id, "-o", "out")
    assert shown.code == 0 and not (clvet.directory / "out").exists()
    again = clvet.run(*shlex.split(shown.out.split("clvet run")[1]))
    assert list(again.results) == [id]


def test_the_commands_shown_keep_to_a_named_driver(clvet):
    options = ["--memory", "copy", "--driver", OCLGRIND]
    shown = probe(clvet, "memory/fill-4,memory/buffer-queries", *options, fault=SHORT_FILL).out
    command = shlex.split(shown.split("clvet repro")[1].splitlines()[0])
    assert f"OCL_ICD_VENDORS={OCLGRIND} ./a.out" in clvet("repro", *command).out
    assert f"give repro --driver {OCLGRIND}" in clvet("repro", "report.json", "memory/fill-4").out
    passed = clvet("repro", "report.json", "memory/buffer-queries", "--driver", OCLGRIND).out
    assert f"--driver {OCLGRIND}" in passed and "passed in this report" in passed


def twin_devices(report):
    report["devices"].append(report["devices"][0] | {"id": "twin"})
    report["results"].append(report["results"][0] | {"device": "twin"})


@pytest.mark.parametrize(
    "change, arguments, words",
    [
        (None, [FILL[:-1]], f'did you mean "{FILL}"'),
        (None, [FILL, "--device", "absent"], "choose one device"),
        (None, [FILL, "-o", "mine"], "mine/repro.c is in the way"),
        (twin_devices, [FILL], "cpu, twin"),
        (
            lambda r: r["results"].append(r["results"][0] | {"id": "memory/x"}),
            ["memory"],
            "several",
        ),
        (lambda r: r["results"][0].update(status="skip"), [FILL], "was skipped"),
        (lambda r: r["results"][0].update(id="gone/x"), ["gone/x"], "no longer has gone/x"),
        (lambda r: r["results"][0].update(fingerprint="0"), [FILL], "fingerprint is now"),
        (lambda r: r["suite"].update(mesh="gone.obj"), [FILL], "--mesh"),
        (lambda r: r["devices"][0].update(alignment_bits=1 << 50), [FILL], "alignment_bits"),
    ],
)
def test_a_bad_request_is_refused(clvet, change, arguments, words):
    probe(clvet, "memory/fill-4", "--memory", "copy", fault=SHORT_FILL)
    clvet.write("mine/repro.c", "my own work")
    if change:
        edit_report(clvet, change)
    outcome = clvet("repro", "report.json", *arguments)
    assert outcome.code == 2 and words in outcome.err
    assert (clvet.directory / "mine/repro.c").read_text() == "my own work"
    assert not (clvet.directory / "repro").exists()
