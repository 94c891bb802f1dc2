import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from browsing import TIMEOUT_MS, WIDE
from viewing import start

pytest_plugins = ["own_displays"]


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium")
    assert program, "chromium is missing: install it, or run scripts/setup test"
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
        yield playwright.chromium.launch(executable_path=program, args=flags, env=dict(os.environ))


@pytest.fixture
def new_page(browser):
    """Opens pages with Playwright's context options. An error in a page's script fails the test."""
    contexts, errors = [], []

    def open_page(url, viewport=WIDE, **options):
        contexts.append(browser.new_context(viewport=viewport, **options))
        contexts[-1].set_default_timeout(TIMEOUT_MS)
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="session")
def url():
    """The address of a browser view of all the tests' displays."""
    process, address = start("view", "--web")
    yield address
    process.terminate()
    assert (process.communicate()[0], process.returncode) == ("", 0)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"
