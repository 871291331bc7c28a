"""Saving, reporting and browsing made-up runs of 200 and 2,000 trials, with 30 transcript entries each."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from orchestrator.results.folder import RunFolder
from orchestrator.results.report import write_report
from tests.results.sample import MANIFEST, outcomes


def timed(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def measure(browser, path, repeats):
    trials = outcomes(tasks=50, repeats=repeats, steps=10)
    with RunFolder(path) as folder:
        folder.plan(MANIFEST, [trial.key for trial, _ in trials])
        saving = timed(lambda: [folder.save(*outcome) for outcome in trials]) / len(trials)
        report = path / "report.html"
        writing = timed(lambda: write_report(folder.finish(), report))
    page = browser.new_page()
    opening = timed(lambda: page.goto(report.as_uri()))
    cell = timed(lambda: (page.locator(".cell").last.click(), page.locator("#verdict").wait_for()))
    print(
        f"{len(trials)} trials: save {saving * 1000:.1f} ms each, results and report {writing:.1f} s, "
        f"{report.stat().st_size / 1e6:.1f} MB, page opens in {opening:.2f} s, a trial in {cell:.2f} s"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for count in (1, 10):
            measure(chromium, Path(scratch) / str(count), count)
