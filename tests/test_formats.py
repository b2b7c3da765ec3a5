"""Each format of `clvet render`, read back by a real reader, with hostile text in every name."""

import csv
import html.parser
import io
import json
import re
import shutil
import subprocess
import xml.etree.ElementTree as xml

import junitparser
import pytest
from reports import device, night, report, result, timed

MARKUP = (
    "=1+1 <script>alert(1)</script><img src=x onerror=a()>\"'&amp; ]]></svg></title></pre> "
    "`a|b` *c* [d](e) www.example.com a@example.com https://example.com %s%n"
)
# The last character stands for bytes that are not UTF-8.
HOSTILE = MARKUP + "\x1b[2J\x07\r\n```\n# \u202e\uffff\N{SNOWMAN}"
SHOWN = MARKUP + "\\x1b[2J\\x07\\x0d ``` # \\x202e\\xffff\ufffd\ufffd"
VIEWS = {
    "run": ["runs/9.json"],
    "comparison": ["runs/0.json", "runs/9.json"],
    "history": ["runs"],
    "ranking": ["runs", "--view", "ranking"],
}


def hostile_report(day):
    """On the last three days the driver is new and slower, and one result is wrong."""
    late = day >= 7
    cards = [
        device(HOSTILE, HOSTILE, driver_version=HOSTILE + "ab"[late]),
        device(platform=HOSTILE),
    ]
    named = {"name": HOSTILE, "yardstick_ns": [1e6, 1e6]}
    results = []
    for card in cards:
        common = {"device": card["id"], "workload": HOSTILE, "unit": HOSTILE, "variant": HOSTILE}
        for group, queues in [(64, 1), (256, 1), (64, 4)]:
            time_ns = 1e6 * (1 + 4 * late) * (1 + day % 3 / 100) + group
            results.append(timed(HOSTILE, time_ns, group=group, queues=queues, **common))
        status = "wrong" if late else "pass"
        results.append(timed("edge", status=status, message=HOSTILE * late, log=HOSTILE, **common))
    return report(results, cards, started=night(day), host=named, suite=named)


@pytest.fixture
def render(clvet):
    for day in range(10):
        text = json.dumps(hostile_report(day)).encode().replace(rb"\u2603", b"\xff\xfe")
        clvet.write(f"runs/{day}.json", text)

    def render(view, form):
        outcome = clvet("render", *VIEWS[view], "--format", form, "-o", "out")
        assert outcome.code == 0, outcome.err
        text = (clvet.directory / "out").read_bytes().decode()
        assert not re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202e\uffff]|\r[^\n]", text)
        return text

    return render


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


@pytest.mark.skipif(not shutil.which("chromium-headless-shell"), reason="Chromium is not installed")
def test_pages_in_chromium(clvet, render):
    """One browser loads each kind of page, and tells what it made of it on a narrow screen."""
    for view in VIEWS:
        clvet.write(f"{view}.html", render(view, "html"))
    frames = "".join(f'<iframe width=380 id={view} src="{view}.html"></iframe>' for view in VIEWS)
    inspect = """onload = () => {
        const facts = {};
        for (const {id, contentDocument: page} of document.querySelectorAll("iframe"))
            facts[id] = {
                first: page.body.firstElementChild.innerText,
                text: page.body.innerText,
                markup: page.documentElement.outerHTML,
                overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
                charts: [...page.querySelectorAll("figure svg")]
                    .filter(svg => svg.getBBox().width > 100).length};
        document.body.textContent = JSON.stringify(facts);
    }"""
    clvet.write("frames.html", f"<meta charset=utf-8><script>{inspect}</script>{frames}")
    browser = subprocess.run(
        ["chromium-headless-shell", "--no-sandbox", "--disable-gpu", "--dump-dom"]
        + ["--allow-file-access-from-files", "--disable-background-networking"]
        + [f"--user-data-dir={clvet.directory}/tmp", (clvet.directory / "frames.html").as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert "CONSOLE" not in browser.stderr, browser.stderr
    facts = json.loads(Page(browser.stdout.split("<body>", 1)[1]).text)
    assert facts.keys() == VIEWS.keys()
    for view, fact in facts.items():
        page = Page(fact["markup"])
        assert fact["first"].startswith("FAIL") and SHOWN in fact["text"], view
        assert fact["overflow"] == 0 and fact["charts"] >= 2, view
        assert not {"script", "img", "a", "link", "iframe"} & set(page.tags), view
        assert not {"src", "href", "onerror"} & page.attributes, view
        assert not re.search(r"url\(|@import|\bnan\b|\binf\b", fact["markup"]), view
    for heading in ("Failures", "Side by side", "against work-group size", "with queue count"):
        assert heading in facts["run"]["text"]
    assert re.search(r"(?s)5\.000× slower.*4\.999× slower", facts["comparison"]["text"])
    assert 'stroke-dasharray="3 3"><title>=1+1' in facts["history"]["markup"]


@pytest.mark.parametrize("view", VIEWS)
def test_text_and_markdown(render, view):
    assert SHOWN in render(view, "text")
    reader = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"]
    made = subprocess.run(reader, input=render(view, "markdown"), capture_output=True, text=True)
    page = Page(made.stdout)
    ours = "h2 h3 p strong blockquote pre code table thead tbody tr th td"
    assert set(page.tags) <= set(ours.split()) and page.tags.count("h2") == 1
    assert SHOWN in page.text.replace("\N{WORD JOINER}", "")


def check_junit_structure(text):
    """The elements and attributes that every reader of the format knows."""
    outcome = ({"type", "message"}, set())
    allowed = {
        "testsuites": (set(), {"testsuite"}),
        "testsuite": ({"name", "tests", "skipped", "failures", "errors", "time"}, {"testcase"}),
        "testcase": ({"classname", "name", "time"}, {"failure", "error", "skipped", "system-out"}),
        "system-out": (set(), set()),
    }
    for element in xml.fromstring(text).iter():
        attributes, children = allowed.get(element.tag, outcome)
        assert set(element.attrib) <= attributes and {child.tag for child in element} <= children
        assert re.fullmatch(r"\d+\.\d{3}", element.get("time", "0.000"))


@pytest.mark.parametrize("view, failures", [("run", 2), ("comparison", 8), ("history", 8)])
def test_junit(clvet, render, view, failures):
    check_junit_structure(render(view, "junit"))
    (suite,) = junitparser.JUnitXml.fromfile(str(clvet.directory / "out"))
    cases = list(suite)
    assert (suite.tests, suite.failures, suite.errors) == (8, failures, 0)
    assert len(cases) == 8 and sum(bool(case.result) for case in cases) == failures
    assert cases[0].classname == SHOWN and cases[0].name.startswith(SHOWN)


@pytest.mark.parametrize("view", ["run", "comparison", "history"])
def test_csv_holds_no_formula(render, view):
    titles, *rows = csv.reader(io.StringIO(render(view, "csv"), newline=""))
    assert len(rows) == 8 and {len(row) for row in rows} == {len(titles)}
    cells = [cell for row in rows for cell in row]
    assert "'" + SHOWN in cells and not [cell for cell in cells if re.match(r"\s*[-=+@]", cell)]


def test_a_suggested_command_takes_the_file_for_a_file(clvet):
    clvet.write("-a b.json", report([result("two\nlines", "wrong")]))
    page = clvet("render", "--", "-a b.json").out
    assert "| clvet repro './-a b.json' 'work/two lines/plain/wg=auto/q=1' -o repro\n" in page


def test_text_gives_a_ci_server_no_command(clvet):
    failure = result(status="wrong", message="::error::a", log="b ##[error]c ##vso[d]")
    page = clvet("render", clvet.write("r.json", report([failure], [device(name="::e::")]))).out
    assert "\n: :e::" in page and "\n    : :error::a" in page and "b # #[error]c # #vso[d]" in page


def test_trackers_get_each_timed_pass(clvet, render):
    assert len(json.loads(render("run", "bencher"))) == 6
    names = [each["name"] for each in json.loads(render("run", "github-action-benchmark"))]
    assert len(set(names)) == 6 and not re.search("[`|\n]", "".join(names))

    clvet.write("one.json", report([timed(), timed("bad", status="wrong")]))
    name = "acme/rocket image/blur/plain/wg=64/q=1"
    assert json.loads(clvet("render", "one.json", "--format", "github-action-benchmark").out) == [
        {
            "name": name,
            "unit": "ns",
            "value": 1e6,
            "range": "± 1000",
            "extra": "Rocket (Acme, driver 1.0)",
        }
    ]
    assert json.loads(clvet("render", "one.json", "--format", "bencher").out) == {
        name: {
            "latency": {"value": 1e6, "lower_value": 999000, "upper_value": pytest.approx(1001000)},
            "throughput": {"value": 1e9},
        }
    }


def test_shares_of_the_ceilings(clvet):
    cases = [
        timed("copy", workload="peak", bytes=8e6),
        timed("float", workload="peak", flops=1e8),
        timed("latency", 5000, workload="peak", unit="launches", work=1),
    ]
    expected = {
        "25% memory": timed("stream", 2e6, bytes=4e6, flops=1e7),
        "60% arithmetic": timed("dense", bytes=4e6, flops=6e7),
        "300% memory (cached)": timed("cached", bytes=24e6),
        "too small": timed("tiny", 9000, bytes=1000),
    }
    out = clvet("render", clvet.write("r.json", report(cases + [*expected.values()]))).out
    for text, case in expected.items():
        assert re.search(rf"image/{case['case']} .*pixels/s +{re.escape(text)}\n", out), out
    # Without the ceiling of memory, which may be the one that binds, no share is known.
    partial = clvet.write("r.json", report([cases[1], *expected.values()]))
    assert "ceiling" not in clvet("render", partial).out


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["runs", "--format", "bencher"], "cannot show a history; give it one report"),
        (["runs", "--view", "ranking", "--format", "csv"], "cannot show a ranking"),
        (["runs", "--view", "comparison"], "takes two reports, not 10"),
        (["runs/0.json", "--since", "2027-01-01"], "--since is only for a history"),
        (["runs", "-o", "runs/3.json"], "would replace this input"),
    ],
)
def test_bad_usage(clvet, render, arguments, message):
    outcome = clvet("render", *arguments)
    assert outcome.code == 2 and message in outcome.err
