"""Reading suite files: what is accepted, and how a mistake is explained. No driver is loaded."""

import io
import json
import re

import jsonschema
import numpy as np
import pytest
from conftest import SOURCE

SCHEMA = json.loads((SOURCE / "suites/suite.schema.json").read_text())
KERNEL = "kernel void scale(global const float *x, global float *y, float by) {}\n"
X = {"type": "float", "shape": 4, "fill": 1}
Y = {"type": "float", "shape": 4}


def suite(case=None, x=X, **changes):
    params = {"source": "k.cl", "args": ["x", "y", {"float": 2}], "global": 4}
    params |= {"buffers": {"x": x, "y": Y}} | changes
    return {"cases": [{"workload": "kernel", "name": "k", "params": params} | (case or {})]}


def complaint(clvet, contents):
    clvet.write("k.cl", KERNEL)
    outcome = clvet("list", clvet.write("suite.json", contents))
    assert outcome.code == 2 and not outcome.out
    return outcome.err


@pytest.mark.parametrize(
    "contents, words",
    [
        (suite({"workload": "kernal"}), '.workload: unknown "kernal"; did you mean "kernel"?'),
        (suite(globl=4), '.params: unknown key "globl"; did you mean "global"? Allowed: source'),
        (suite({"sweeps": [{"work_groups": ["8*8"]}]}), '"8*8" is not a work-group size'),
        (suite({"sweeps": [{"queues": 2}]}), "runs on one queue"),
        (suite(source="lost.cl"), ".params.source: lost.cl: No such file"),
        (suite(kernel="scael"), 'no kernel "scael"; did you mean "scale"?'),
        (suite(args=["x", "y"]), "found 2 arguments, but the kernel is scale(x, y, by)"),
        (suite(args=["x", "y", {"int": 2}]), '.args[2]: the parameter "by" takes {"float": VALUE}'),
        (suite(args=["x", "z", {"float": 2}]), '.args[1]: no buffer is named "z"'),
        (suite(constants={"side": 4}, items="sid * 2"), 'no value here; did you mean "side"?'),
        (suite(defines={"T": [1, "0"]}, local="4 / T"), "division by zero (with T=0)"),
        (suite(x=X | {"type": "flaot"}), 'unknown type "flaot"; did you mean "float"?'),
        (suite(x=X | {"type": "uchar", "fill": 256}), "the type uchar cannot hold 256"),
        (suite(x=X | {"ramp": [0, 1]}), "give only one of file, fill, ramp and random"),
        (suite(x=X | {"shape": [1 << 20, 1 << 20]}), "over the limit of 4 GiB"),
        (suite(buffers={"x": X}), "nothing would be judged"),
        (suite(options="-I inc"), 'use "include_directories"'),
        (suite(defines={f"D{i}": [0, 1] for i in range(64)}), "over the limit of 10000"),
        (
            suite({"sweeps": [{"work_groups": [*range(1, 5001)]}]}, defines={"D": [1, 2]}),
            "configurations, over the limit of 10000",
        ),
        ({"include": ["quik"]}, '$.include[0]: "quik" is neither a file nor a built-in suite; did'),
        ({"include": ["smoke", "mine/*"]}, "$.include[1]: mine/*: No such file"),
        ({"include": ["suite.json"]}, "does one include itself?"),
        ('{\n  // mine\n  "cases": []}', "JSON has no comments"),
        ('{"cases": [],\n}\n', "`}`; JSON allows no comma before a closing bracket"),
        ("{“cases”: []}", "`“cases”: []}`; JSON needs straight double quotes"),
        ('{"name": "a"\n "cases": []}', "is a comma missing?"),
        ('{"cases": [{"name": "', "it ends too soon"),
        ('{"include": ["suites\\mine.json"]}', "write a path with /"),
        (b"PK\3\4\0\0", "not JSON, nor any text"),
    ],
    ids=lambda value: "" if not isinstance(value, str) else value[:40],
)
def test_a_mistake_is_explained(clvet, contents, words):
    message = complaint(clvet, contents)
    assert message.startswith("clvet: suite.json") and words in message


def test_a_mistake_is_given_its_line(clvet):
    text = json.dumps(suite(x=X | {"rol": "input"}), indent=1)
    line = text[: text.index('"rol"')].count("\n") + 1
    assert f"suite.json:{line}: $.cases[0].params.buffers.x: unknown key" in complaint(clvet, text)


def npy(array, save=np.save):
    file = io.BytesIO()
    save(file, array)
    return file.getvalue()


@pytest.mark.parametrize(
    "words, contents",
    {
        "(float16) is not supported": npy(np.ones(4, "f2")),
        "(complex) is not supported": npy(np.ones(4, "c8")),
        "(text) is not supported": npy(np.array(["a"] * 4)),
        "(Python objects) is not supported": npy(np.array([None] * 4)),
        "a structured array is not supported": npy(np.ones(4, "f4,i4")),
        "a .npz archive is not supported": npy(np.ones(4, "f4"), np.savez),
        "the array is empty": npy(np.ones((0, 4), "f4")),
        "(truncated?)": npy(np.ones(4, "f4"))[:-1],
        "format version 4": npy(np.ones(4, "f4")).replace(b"NUMPY\1", b"NUMPY\4"),
        "save it with astype(numpy.float32)": npy(np.ones(4)),
        "it has the shape (4, 1), but the buffer needs (1, 4)": npy(np.ones((4, 1), "f4")),
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unfit_array_is_refused_by_name(clvet, words, contents):
    x = {"type": "float", "shape": [1, 4], "file": clvet.write("x.npy", contents)}
    message = complaint(clvet, suite(x=x))
    assert ".buffers.x.file: x.npy: " in message and words in message


def test_the_schema_accepts_every_suite_that_is_shipped_or_shown():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    texts = [p.read_text() for p in (SOURCE / "suites").rglob("*.json") if "schema" not in p.name]
    texts += [
        p.read_text().split("\n---")[0] for p in (SOURCE / "tests/fuzz/seeds/suite").iterdir()
    ]
    for page in ("suites.md", "own-kernels.md"):
        texts += re.findall(r"```json\n(\{.*?)```", (SOURCE / "docs" / page).read_text(), re.S)
    validator = jsonschema.Draft7Validator(SCHEMA)
    for text in texts:
        validator.validate(json.loads(text))
    assert validator.is_valid(suite()) and not validator.is_valid(suite(globl=4))


UNKNOWN = {"?": 0}
DEFINITIONS = SCHEMA["definitions"]


@pytest.mark.parametrize(
    "contents, names",
    [
        (UNKNOWN, SCHEMA["properties"]),
        (suite(UNKNOWN), DEFINITIONS["case"]["properties"]),
        (suite({"workload": "?"}), DEFINITIONS["case"]["properties"]["workload"]["enum"]),
        (suite({"sweeps": [UNKNOWN]}), DEFINITIONS["sweep"]["properties"]),
        (suite(**UNKNOWN), DEFINITIONS["kernel"]["properties"]),
        (suite(x=UNKNOWN), DEFINITIONS["buffer"]["properties"]),
        (
            suite(x=Y | {"tolerance": UNKNOWN}),
            DEFINITIONS["buffer"]["properties"]["tolerance"]["properties"],
        ),
        (suite(args=["x", "y", {"sampler": UNKNOWN}]), DEFINITIONS["sampler"]["properties"]),
    ],
)
def test_the_schema_and_the_docs_know_every_name_that_the_reader_does(clvet, contents, names):
    allowed = complaint(clvet, contents).split("llowed: ")[1].strip().split(", ")
    assert set(allowed) == set(names)
    docs = "".join((SOURCE / "docs" / page).read_text() for page in ("suites.md", "own-kernels.md"))
    assert [name for name in allowed if f"`{name}`" not in docs] == []
