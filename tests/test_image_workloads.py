"""tonemap and reframe pass at the ends of their ranges, and refuse what lies beyond."""

import resource
import struct
from itertools import product

import numpy as np
from conftest import OCLGRIND
from PIL import Image

SIZE = {"width": 64, "height": 32}


def suite(clvet, **params_by_workload):
    cases = [
        {"workload": workload, "name": str(index), "params": params}
        for workload, all_params in params_by_workload.items()
        for index, params in enumerate(all_params)
    ]
    return clvet.write("suite.json", {"rounds": 0, "cases": cases})


def crossed(**axes):
    return [SIZE | dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def test_tonemap_at_the_ends_of_its_ranges(clvet):
    cases = crossed(
        exposure=[-10, 10],
        knee_low=[-3, 3],
        knee_high=[4, 7.5],
        gamma=[0.25, 1],
        special_values=[True],
    )
    outcome = clvet.run(suite(clvet, tonemap=cases), "--work-groups", 7, "--queues", 3)
    assert outcome.code == 0 and len(outcome.results) == 3 * len(cases)


def test_reframe_on_seams_poles_and_edges(clvet):
    """With odd sizes and right angles, whole rows and columns fall exactly on them."""
    cases = crossed(
        width=[65],
        height=[1, 33],
        format=["equirectangular", "cubemap", "gopro-max"],
        filter=["nearest", "bilinear"],
        focal_length=[0.15],
        yaw=[45, 180],
        pitch=[0, 90],
    )
    outcome = clvet.run(suite(clvet, reframe=cases), "--work-groups", 7)
    assert outcome.code == 0 and len(outcome.results) == 2 * len(cases)


def test_the_forms_for_gpus(clvet):
    """The size leaves pixels over in each queue."""
    params = {"width": 67, "height": 31, "tuned_for": "gpu"}
    file = suite(
        clvet,
        tonemap=[params | {"special_values": True}],
        reframe=[params | {"tiny_planet": 0.3, "rectilinear": 0.2, "pan": 4, "samples": 2}],
    )
    outcome = clvet.run(file, "--variants", "tuned", "--work-groups", 7, "--queues", 3)
    assert outcome.code == 0 and len(outcome.results) == 2


def test_queues_with_unequal_shares(clvet):
    """The last share is the largest, and eight threads have all of them running at once."""
    file = suite(clvet, tonemap=[{"width": 4, "height": 32001}])
    options = ["--variants", "line", "--work-groups", "4,8", "--queues", 8]
    outcome = clvet.run(file, *options, env={"POCL_MAX_PTHREAD_COUNT": "8"})
    assert outcome.code == 0 and len(outcome.results) == 2, outcome.out


def test_the_largest_work_group_fits_a_small_stack(clvet):
    """2 MiB is what threads get under `ulimit -s unlimited`."""
    file = suite(clvet, reframe=[SIZE], peak=[{"measure": "bandwidth", "mebibytes": 1}])
    limits = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (2 << 20, limits[1]))
    try:
        outcome = clvet.run(file, "--variants", "tuned", "--work-groups", "max")
    finally:
        resource.setrlimit(resource.RLIMIT_STACK, limits)
    assert outcome.code == 0 and len(outcome.results) == 2, outcome.out


def test_a_packed_frame_must_hold_six_faces(clvet):
    Image.new("RGB", (8, 8)).save(clvet.directory / "small.png")
    file = suite(clvet, reframe=[{"format": "cubemap", "repack": False}])
    outcome = clvet.run(file, "--image", "small.png")
    assert outcome.code == 2
    assert "small.png: the image is 8x8, and a cubemap frame is at least 16x16" in outcome.err


def test_sizes_past_the_limit_are_refused(clvet):
    outcome = clvet.run(suite(clvet, tonemap=[{"width": 20000, "height": 20000}]))
    assert outcome.code == 2 and "20000x20000 is outside the limits" in outcome.err


def test_a_file_with_nan_and_infinity(clvet, sample_data):
    file = suite(clvet, tonemap=[{}], reframe=[{}])
    image = sample_data / "hdr/BrightRingsNanInf.exr"
    outcome = clvet.run(file, "--image", image, "--variants", "tuned")
    assert outcome.code == 0 and len(outcome.results) == 2
    assert all(r["check"].get("undecided", 0) < 0.01 for r in outcome.results.values())


def write_exr(clvet, rows):
    """An uncompressed file of floats, from an array of rows of the channels A, B, G and R."""
    height, _, width = rows.shape
    channels = b"".join(struct.pack("<cxi4xii", name, 2, 1, 1) for name in (b"A", b"B", b"G", b"R"))
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    header = b"v/1\x01\x02\0\0\0"
    for name, kind, value in [
        (b"channels", b"chlist", channels + b"\0"),
        (b"compression", b"compression", b"\0"),
        (b"dataWindow", b"box2i", window),
        (b"displayWindow", b"box2i", window),
        (b"lineOrder", b"lineOrder", b"\0"),
        (b"pixelAspectRatio", b"float", struct.pack("<f", 1)),
        (b"screenWindowCenter", b"v2f", bytes(8)),
        (b"screenWindowWidth", b"float", struct.pack("<f", 1)),
    ]:
        header += name + b"\0" + kind + b"\0" + struct.pack("<i", len(value)) + value
    lines = [struct.pack("<ii", y, row.nbytes) + row.tobytes() for y, row in enumerate(rows)]
    places = len(header) + 1 + 8 * height + len(lines[0]) * np.arange(height, dtype="<i8")
    return clvet.write("image.exr", header + b"\0" + places.tobytes() + b"".join(lines))


def test_reframe_can_fail_on_values_that_would_overflow(clvet):
    values = np.array([np.nan, np.inf, -np.inf, 3e38, -3e38], dtype="<f4")
    options = ["--image", write_exr(clvet, np.resize(values, (3, 4, 4))), "--driver", OCLGRIND]
    file = suite(clvet, reframe=[{"samples": 256, "pan": 10}, {"yaw": 10}])
    results = clvet.run(file, *options).results.values()
    assert [(r["status"], r["check"].get("undecided", 0)) for r in results] == [("pass", 0)] * 4
    fault = {"kind": "edit", "from": "1.0f / samples", "to": "0.99f / samples"}
    results = clvet.run(file, *options, fault=fault).results.values()
    assert [r["status"] for r in results] == ["wrong"] * 4


def test_tonemap_asks_nothing_of_signalling_nans(clvet):
    """By IEEE 754, the greater of a number and a signalling NaN is NaN."""
    image = write_exr(clvet, np.full((1, 4, 2), 0x7FA00000, dtype="<u4"))
    prelude = "#undef fmax\n#define fmax(a, b) (as_uint(a) == 0x7fa00000 ? NAN : (a) > b ? (a) : b)"
    fault = {"kind": "edit", "prelude": prelude}
    file = suite(clvet, tonemap=[{}])
    assert clvet.run(file, "--image", image, "--driver", OCLGRIND, fault=fault).code == 0
