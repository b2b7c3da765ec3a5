"""What a release holds beside the tests of drivers: help, man page, completion and the bundle."""

import contextlib
import os
import pty
import re
import shlex
import subprocess

import pytest
from conftest import BUILD, OCLGRIND, SOURCE

TINY = ["smoke", "--only", "peak/latency", "--driver", OCLGRIND]


def rows(text, heading):
    """The lines under a heading of the help, split into columns."""
    section = re.search(f"^{heading}:\n((?:  .*\n)*)", text, re.MULTILINE)
    return [re.split("  +", line.strip()) for line in section[1].splitlines()] if section else []


def helps(clvet):
    """Each command's help, by the names that clvet accepts."""
    names = re.search("[Aa]llowed: (.*)", clvet("?").err)[1].split(", ")
    return {name: clvet("help", name).out for name in names}


def long_options(text):
    return re.findall(r"^  (?:-., )?(--[a-z-]+)", text, re.MULTILINE)


def test_the_version_is_the_changelogs_newest(clvet):
    newest = re.search(r"^## (\d\S+)", (SOURCE / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
    assert clvet("--version").out == f"clvet {newest}\n"


def test_every_command_has_examples_with_options_that_exist(clvet):
    texts = helps(clvet)
    general = clvet("--help").out
    assert clvet("help", "--help").out == general
    assert [name for name, _ in rows(general, "Commands")] == list(texts)
    for text in [general, *texts.values()]:
        assert rows(text, "Examples")
        for (example,) in rows(text, "Examples"):
            _, command, *words = shlex.split(example)
            for option in (word for word in words if word.startswith("-")):
                assert re.search(f" {option}[,= ]", texts[command]), example


def test_the_man_page_holds_all_of_the_help(clvet):
    command = ["groff", "-man", "-Tascii", "-ww", "-P-cbou", "-rLL=300n", BUILD / "clvet.1"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    page = " ".join(done.stdout.split())
    assert done.stderr == "" and re.search("quick Every case once", page)
    for text in [clvet("--help").out, *helps(clvet).values()]:
        for line in text.replace("…", "...").splitlines():
            if not line.endswith(":") and "-h, --help" not in line:
                assert " ".join(line.split()) in page


def complete(clvet, line):
    """What a tab at the end of `clvet LINE` offers."""
    words = [str(BUILD / "clvet"), *re.split(" |(?<=\\w)(?==)|(?<==)(?=.)", line)]
    script = """. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); last=${*: -1}
        _clvet "$1" "${last#=}" "${*: -2:1}"; printf '%s\\n' "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, SOURCE / "scripts/completions/clvet", *words]
    done = subprocess.run(command, cwd=clvet.directory, capture_output=True, text=True)
    assert done.stderr == ""
    return sorted(filter(None, done.stdout.splitlines()))


def test_completion_offers_every_command_and_option(clvet):
    texts = helps(clvet)
    assert complete(clvet, "") == sorted([*texts, "--help", "--version"])
    for command, text in texts.items():
        assert complete(clvet, f"{command} -") == sorted(long_options(text))


@pytest.mark.parametrize("option", ["render --format", "render --view", "run --memory"])
def test_completion_offers_the_values_that_are_allowed(clvet, option):
    refusal = clvet(*option.split(), "?", SOURCE / "results/pocl-3.1.json").err
    allowed = sorted(re.search("[Aa]llowed: (.*)", refusal)[1].split(", "))
    assert complete(clvet, option + " ") == complete(clvet, option + "=") == allowed


@pytest.mark.parametrize(
    "line, offers",
    [
        ("run q", ["quick", "quiet one.json"]),
        ("compare --json q", ["quiet one.json"]),
        ("run -o q", ["quiet one.json"]),
        ("run --save-images ", ["tmp"]),
        ("render --format=h", ["html"]),
        ("run --seed ", []),
    ],
)
def test_completion_offers_suites_and_paths(clvet, line, offers):
    clvet.write("quiet one.json", "")
    assert complete(clvet, line) == offers


def read_to_the_end(screen):
    shown = b""
    with contextlib.suppress(OSError):
        while more := os.read(screen, 4096):
            shown += more
    return shown.decode()


@pytest.mark.parametrize(
    "terminal, env, colour, progress",
    [
        (["stdout", "stderr"], {}, True, True),
        (["stdout", "stderr"], {"NO_COLOR": "1"}, False, True),
        (["stdout", "stderr"], {"TERM": "dumb"}, False, False),
        ([], {}, False, False),
    ],
)
def test_colour_and_progress_are_for_terminals(clvet, terminal, env, colour, progress):
    screen, line = pty.openpty()
    env = {"TERM": "xterm", "NO_COLOR": ""} | env
    piped = clvet.start("run", *TINY, env=env, **dict.fromkeys(terminal, line)).communicate()
    os.close(line)
    shown = read_to_the_end(screen) if terminal else "".join(piped)
    os.close(screen)
    assert "PASS" in shown and bool(re.search(r"\x1b\[[0-9;]*m", shown)) == colour
    assert ("testing" in shown) == progress and ("\x1b" in shown) == (colour or progress)


def test_the_bundle_is_a_whole_installation_that_runs_where_it_is_unpacked(clvet):
    archive = clvet.directory / "rig.tar.gz"
    subprocess.run([SOURCE / "scripts/bundle", archive], cwd=BUILD, check=True)
    where = {"cwd": clvet.directory, "check": True, "text": True, "stdout": subprocess.PIPE}
    subprocess.run(["tar", "-xf", archive], **where)
    for file in ("man/man1/clvet.1", "bash-completion/completions/clvet", "doc/clvet/LICENSE"):
        assert (clvet.directory / "rig/share" / file).is_file()
    needed = subprocess.run(["ldd", "rig/bin/clvet-worker"], **where).stdout
    assert "rig/bin/../lib/libcjson" in needed and "rig/bin/../lib/libOpenCL" not in needed
    assert "libstdc++" not in needed or "libasan" in needed
    assert subprocess.run(["rig/bin/clvet", "run", *TINY], **where).stdout.startswith("PASS")
