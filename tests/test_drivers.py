"""Drivers are found as the loaders find them, and held to what they say of their devices."""

import subprocess
from pathlib import Path

import pytest
from conftest import OCLGRIND, POCL

# It offers OFFERED platforms, but not the clGetPlatformInfo by which a loader accepts them.
STUB_DRIVER = """
#include <string.h>
static int get_platforms(unsigned room, void **platforms, unsigned *count)
{
    if (count)
        *count = OFFERED;
    return OFFERED && !room ? 0 : -1001;
}
void *clGetExtensionFunctionAddress(const char *name)
{
    return strcmp(name, "clIcdGetPlatformIDsKHR") ? 0 : get_platforms;
}
"""
EMBEDDED = {"kind": "device-info", "0x102e": "EMBEDDED_PROFILE"}


@pytest.mark.parametrize(
    "offered, code, words",
    [(0, 3, "no platform and no device"), (1, 1, "the ICD loader refuses its platform")],
)
def test_a_driver_that_the_loader_drops_is_no_empty_driver(clvet, offered, code, words):
    source = clvet.write("stub.c", STUB_DRIVER)
    compiler = ["cc", "-shared", "-fPIC", f"-DOFFERED={offered}", source, "-o", "stub.so"]
    subprocess.run(compiler, cwd=clvet.directory, check=True)
    outcome = clvet.run("smoke", "--driver", "stub.so")
    assert outcome.code == code and words in outcome.report["drivers"][0]["message"]


def test_the_loader_is_no_driver(clvet):
    assert "no OpenCL driver" in clvet("devices", "--driver", "libOpenCL.so.1").out


def test_an_installed_icd_file_goes_before_one_here(clvet):
    clvet.write("vendors/x.icd", OCLGRIND)
    clvet.write("x.icd", Path(POCL).read_text())
    env = {"OCL_ICD_VENDORS": "x.icd", "OPENCL_VENDOR_PATH": str(clvet.directory / "vendors")}
    assert "Oclgrind" in clvet("devices", env=env).out


@pytest.mark.parametrize(
    "query, answer, name",
    [
        ("0x102f", "3.0", "VERSION"),
        ("0x101f", 0, "GLOBAL_MEM_SIZE"),
        ("0x1011", -1, "IMAGE2D_MAX_WIDTH"),
        ("0x1030", -1, "EXTENSIONS"),
        ("0x1066", -1, "COMPILER_AVAILABLE"),
        ("0x1028", 0, "COMPILER_AVAILABLE"),
    ],
)
def test_a_broken_description_fails_and_skips_nothing(clvet, query, answer, name):
    outcome = clvet.run("smoke", fault={"kind": "device-info", query: answer})
    assert outcome.code == 1 and not outcome.results
    assert f"no usable answer for CL_DEVICE_{name}" in outcome.report["drivers"][0]["message"]


@pytest.mark.parametrize(
    "probe, answers, words",
    [
        ("compile-and-link", {"0x103e": 0}, "CL_DEVICE_LINKER_AVAILABLE is false"),
        ("device-minimums", {"0x103d": "OpenCL C 1.1"}, "does not offer CL1.2"),
    ],
)
def test_what_is_demanded_cannot_be_withdrawn(clvet, probe, answers, words):
    options = ["--only", f"*/{probe}", "--driver", OCLGRIND]
    outcome = clvet.run("conformance", *options, fault={"kind": "device-info"} | answers)
    (result,) = outcome.results.values()
    assert result["status"] == "wrong" and words in result["message"]


def test_image_formats_that_cannot_be_listed_are_no_skip(clvet):
    options = ["--only", "image/*-rgba-unorm8", "--driver", OCLGRIND]
    outcome = clvet.run("conformance", *options, fault={"kind": "no-formats"})
    assert {r["status"] for r in outcome.results.values()} == {"error"}
    assert outcome.code == 1 and "gave no list of their formats" in outcome.out


def test_a_device_with_another_byte_order_is_not_accused(clvet):
    outcome = clvet.run("smoke", "--only", "tonemap", fault={"kind": "device-info", "0x1026": 0})
    assert outcome.code == 3 and "the host's byte order" in outcome.out
    assert outcome.report["devices"][0]["big_endian"]


def test_an_embedded_device_may_lack_a_compiler(clvet):
    outcome = clvet.run("smoke", "--only", "tonemap", fault=EMBEDDED | {"0x1028": 0})
    assert outcome.code == 3 and {r["status"] for r in outcome.results.values()} == {"skip"}


@pytest.mark.parametrize(
    "fault, statuses",
    [
        ({"kind": "read-only-3d"}, ["pass", "pass", "pass", "pass"]),
        (EMBEDDED | {"0x1015": 0}, ["pass", "pass", "skip", "skip"]),
    ],
)
def test_optional_kinds_of_image_are_not_demanded(clvet, fault, statuses):
    probes = ["image-copy", "image-1d", "image-2d-array", "image-3d"]
    only = ",".join(f"image/{probe}" for probe in probes)
    outcome = clvet.run("conformance", "--only", only, "--driver", OCLGRIND, fault=fault)
    by_probe = {r["case"]: r["status"] for r in outcome.results.values()}
    assert [by_probe[probe] for probe in probes] == statuses
