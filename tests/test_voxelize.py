"""The voxelize kernels on a real driver, and the faults that their check must catch."""

import random
import resource

import pytest


def case(name, variants=("plain", "tuned"), sweeps=(), **params):
    size = {"width": 70, "height": 61, "depth": 53}
    return {
        "workload": "voxelize",
        "name": name,
        "params": size | params,
        "variants": list(variants),
        "defaults": False,
        "sweeps": [{"work_groups": [32]}, *sweeps],
    }


def run(clvet, cases, *arguments, **options):
    suite = clvet.write("suite.json", {"cases": cases})
    return clvet.run(suite, "--rounds", 0, *arguments, **options)


def statuses(outcome):
    return [result["status"] for result in outcome.results.values()]


def test_every_method_marks_every_scene_exactly(clvet):
    cases = [
        case(
            f"{scene}-{cells}-{form}",
            sweeps=[{"work_groups": [32], "queues": [7], "variants": ["tuned"]}],
            variants=["plain", "tuned"] if form == "cpu" else ["tuned"],
            scene=scene,
            cells=cells,
            tuned_for=form,
            triangles=700,
        )
        for scene in ("dense", "assembly", "mixed", "awkward")
        for cells in ("bits", "bytes")
        for form in ("cpu", "gpu")
    ]
    # The longest edges and the farthest cells strain the tests' 32 bits.
    cases += [
        case(f"{side}-{form}", ["tuned"], scene="awkward", tuned_for=form, triangles=70, **size)
        for side, size in {"wide": {"width": 2048}, "deep": {"depth": 2048}}.items()
        for form in ("cpu", "gpu")
    ]
    assert statuses(run(clvet, cases)) == ["pass"] * 44


def test_more_teams_than_the_list_holds(clvet):
    """Long slivers, so that each has many rows and none hides another. They are far from the
    origin too. Timed launches find the list as the one before left it."""
    generator = random.Random(1)
    lines = []
    for _ in range(400):
        x = 1e6 + generator.randrange(1000)
        ends = [(1000 * generator.random() ** 8, 1000 * generator.random() ** 8) for _ in range(2)]
        (y0, z0), (y1, z1) = ends[0], (1000 - ends[1][0], 1000 - ends[1][1])
        lines += [f"v {x} {y0} {z0}", f"v {x} {y1} {z1}", f"v {x + 9} {y1} {z1}", "f -3 -2 -1"]
    mesh = clvet.write("slivers.obj", "\n".join(lines) + "\n")
    suite = clvet.write("suite.json", {"cases": [case("slivers", ["tuned"], tuned_for="gpu")]})
    outcome = clvet.run(suite, "--rounds", 1, "--mesh", mesh)
    assert statuses(outcome) == ["pass"]


def test_the_largest_work_group_fits_a_small_stack(clvet):
    """Threads get 2 MiB where the stack is unlimited, as is usual on clusters."""
    limits = resource.getrlimit(resource.RLIMIT_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (2 << 20, limits[1]))
    try:
        options = ["--work-groups", "max", "--build-options=-cl-opt-disable"]
        outcome = run(clvet, [case("large", triangles=700)], *options)
    finally:
        resource.setrlimit(resource.RLIMIT_STACK, limits)
    assert statuses(outcome) == ["pass"] * 2


@pytest.mark.parametrize("name", ["koala.obj", "Spider_binary.stl"])
def test_real_meshes(clvet, sample_data, name):
    outcome = run(clvet, [case("real", ["tuned"])], "--mesh", sample_data / "mesh" / name)
    assert statuses(outcome) == ["pass"]


def test_one_wrong_cell_is_caught(clvet):
    fault = {"kind": "corrupt", "kernel": "mark_boxes", "arg": 2, "offset": 5000, "bytes": 1}
    outcome = run(clvet, [case("one", ["plain"])], fault=fault)
    assert (outcome.code, statuses(outcome)) == (1, ["wrong"])


def test_a_grid_over_the_limit_is_refused(clvet):
    outcome = run(clvet, [case("big", cells="bytes", width=2048, height=2048, depth=257)])
    assert outcome.code == 2
    assert "2048x2048x257 bytes is over the limit of 1 GiB" in outcome.err
