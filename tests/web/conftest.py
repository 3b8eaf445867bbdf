import os

import pytest

from tests.support import need_program
from tests.web.serving import start_server

_STAY_OFFLINE = [
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture
def server(mh):
    return start_server(mh)


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    chromium = os.environ.get("CHROMIUM") or need_program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", *_STAY_OFFLINE])
        yield browser.new_page()
        browser.close()
