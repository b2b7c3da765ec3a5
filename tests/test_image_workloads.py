"""tonemap and reframe pass at the ends of their ranges, and refuse what lies beyond."""

import resource
from itertools import product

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
