import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from orchestrator.results.report import write_report
from tests.support import need

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def visit():
    chromium = shutil.which("chromium")
    need(chromium, "chromium")

    @contextmanager
    def opened(run, width=1360, **options):
        path = run.path / "report.html" if run.path.is_dir() else run.path.with_suffix(".html")
        write_report(run, path)
        address, requests, errors = path.as_uri(), [], []
        with browser.new_context(
            viewport={"width": width, "height": 800}, offline=True, **options
        ) as context:
            page = context.new_page()
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda message: errors.append(message.text))
            page.goto(address)
            yield page
        assert (set(requests), errors) == ({address}, [])

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield opened
