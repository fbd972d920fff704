"""A real, headless Chromium."""

import importlib.util
import os
import shutil
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import pytest

PHONE = (390, 844)
PHONE_ON_ITS_SIDE = (844, 390)
TV = (1920, 1080)

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
)


def _chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def missing():
    """What this machine lacks for a browser; empty if nothing."""
    needs = {
        "chromium": _chromium(),
        "chromedriver": shutil.which("chromedriver"),
        "the `browser` extra": importlib.util.find_spec("selenium"),
    }
    return ", ".join(name for name, found in needs.items() if not found)


@contextmanager
def chromium():
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = _chromium()
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        for flag in (*_FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * is_root):
            options.add_argument(flag)
        service = webdriver.ChromeService(shutil.which("chromedriver"))
        with webdriver.Chrome(options, service) as driver:
            yield driver


@pytest.fixture(scope="module")
def driver():
    if lacking := missing():
        is_required = os.environ.get("VAELORA_REQUIRE_BROWSER") == "1"
        (pytest.fail if is_required else pytest.skip)(f"This needs {lacking}.")
    with chromium() as driver:
        yield driver


def visit(driver, url, size, pixel_ratio=1):
    width, height = size
    metrics = {"width": width, "height": height, "deviceScaleFactor": pixel_ratio}
    driver.execute_cdp_cmd(
        "Emulation.setDeviceMetricsOverride", {**metrics, "mobile": min(size) < 500}
    )
    driver.get(url)
