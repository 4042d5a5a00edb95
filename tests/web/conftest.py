import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.samples import COMMAND

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


class Server:
    """A real server process, on this machine alone."""

    def __init__(self, *arguments):
        self.arguments, self.port = arguments, 0
        self.start()

    def start(self):
        command = [*COMMAND, *map(str, self.arguments), "--port", str(self.port)]
        environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", env=environment)
        found = next(filter(None, (re.search(r"http://127\.0\.0\.1:(\d+)/\S+/", line) for line in self.process.stdout)))
        self.url, self.port = found[0], int(found[1])

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def restart(self):
        self.kill()
        self.start()


@pytest.fixture
def serve():
    servers = []
    yield lambda *arguments: servers.append(Server(*arguments)) or servers[-1]
    for server in servers:
        server.kill()


@pytest.fixture
def night(serve, tmp_path):
    return serve("serve", "--host", "127.0.0.1", "--data", tmp_path / "data")


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, (os.environ.get("CHROMIUM", ""), *BROWSERS))), None)
    assert program, "The page tests need Chromium on the PATH, or its path in CHROMIUM."
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
        yield (browser := playwright.chromium.launch(executable_path=program, args=quiet))
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a page at phone size, and fails the test on any script error or request to another place."""
    faults, contexts = [], []

    def open_page(url, width=360):
        contexts.append(browser.new_context(viewport={"width": width, "height": 740}, device_scale_factor=2))
        page, home = contexts[-1].new_page(), (url.rpartition("/")[0], "data:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def inspect():
    """No accessibility violation and no sideways scrolling. With SCREENSHOTS set to a folder, a picture goes there."""

    def check(page, name):
        page.wait_for_load_state()
        page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
        if folder := os.environ.get("SCREENSHOTS"):
            page.wait_for_timeout(700)
            page.screenshot(path=Path(folder, f"{name}.png"), full_page=not page.locator("dialog").count())
        violations = Axe().run(page).response["violations"]
        assert not [(found["id"], found["nodes"][0]["html"]) for found in violations]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return check
