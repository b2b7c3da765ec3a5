"""The ETC1S kernels agree with the reference on awkward images."""

import numpy as np
import pytest
from conftest import OCLGRIND
from PIL import Image

KERNELS = ["blocks", "clusters", "refine", "patterns", "selectors"]


def suite(clvet, cases):
    return clvet.write("suite.json", {"rounds": 0, "cases": cases})


def case(kernel, metric="perceptual", tuned_for="device", **settings):
    params = {"kernel": kernel, "metric": metric, "clusters": 96, "tuned_for": tuned_for}
    return {"workload": "etc1s", "name": f"{kernel}-{metric}", "params": params} | settings


def harsh_image():
    """Bands of noise, saturated colors, near black, near white and two flat colors. In the purple
    noise green clamps, and a few pixels lie so nearly between two selectors that rounding decides.
    """
    random = np.random.default_rng(1)
    shape = (12, 61, 3)
    bands = [
        random.integers(0, 256, shape),
        random.integers(0, 2, shape) * 255,
        np.repeat(random.integers(0, 2, (12, 61, 1)) * 255, 3, axis=2),
        random.integers(0, 9, shape),
        random.integers(247, 256, shape),
        random.integers(0, [100, 8, 256], (160, 61, 3)),
        np.full(shape, 132),
        np.zeros((7, 61, 3)),
    ]
    return Image.fromarray(np.concatenate(bands).astype(np.uint8))


@pytest.mark.parametrize("form, variants", [("cpu", ["plain", "tuned"]), ("gpu", ["tuned"])])
def test_harsh_image_passes_in_both_metrics(clvet, form, variants):
    harsh_image().save(clvet.directory / "harsh.png")
    metrics = ("perceptual", "rgb")
    cases = [case(k, metric, form, variants=variants) for k in KERNELS for metric in metrics]
    outcome = clvet.run(suite(clvet, cases), "--image", "harsh.png", "--queues", "1,3")
    assert outcome.code == 0, outcome.out
    assert [r["status"] for r in outcome.results.values()] == ["pass"] * 20 * len(variants)


def test_one_pixel_is_encoded_and_drawn(clvet):
    color = (140, 74, 206)  # An endpoint of 16, 8, 24, with table 0 and selector 3.
    Image.new("RGB", (1, 1), color).save(clvet.directory / "pixel.png")
    file = suite(clvet, [case(kernel, variants=["tuned"]) for kernel in KERNELS])
    outcome = clvet.run(file, "--image", "pixel.png", "--queues", 50, "--save-images", "pictures")
    assert outcome.code == 0, outcome.out
    pictures = [Image.open(path).convert("RGB") for path in clvet.directory.glob("pictures/*.png")]
    assert [list(picture.getdata()) for picture in pictures] == [[color]] * 5


def test_a_gpu_with_little_local_memory_is_tested(clvet):
    Image.new("RGB", (8, 8)).save(clvet.directory / "black.png")
    file = suite(clvet, [case("patterns", variants=["tuned"])])
    small_gpu = {"kind": "device-info", "0x1000": 4, "0x1023": 1024}
    outcome = clvet.run(file, "--image", "black.png", "--driver", OCLGRIND, fault=small_gpu)
    assert [r["status"] for r in outcome.results.values()] == ["pass"]


def test_largest_work_group_fits_on_the_stack(clvet):
    Image.new("RGB", (256, 256)).save(clvet.directory / "black.png")
    file = suite(clvet, [case("refine", variants=["tuned"])])
    outcome = clvet.run(file, "--image", "black.png", "--work-groups", "max")
    assert outcome.code == 0, outcome.out
