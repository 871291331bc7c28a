"""Take the README's picture of a run's report: scripts/screenshot.py RUN docs/report.png"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from orchestrator.results.report import write_report
from orchestrator.results.stored import open_run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--trial", metavar="'AGENT on TASK'", help="show this cell's trial")
    parser.add_argument("--width", type=int, default=1360)
    parser.add_argument("--height", type=int, help="default: down to the end of the charts")
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        report = Path(folder) / "report.html"
        write_report(open_run(options.run), report)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": options.width, "height": 900},
            device_scale_factor=1.5,
            color_scheme="dark" if options.dark else "light",
        )
        page.goto(report.as_uri())
        height = page.locator("#grid").bounding_box()["y"]
        if options.trial:
            page.get_by_title(f"{options.trial}:").click()
            page.locator("#verdict").wait_for()
            height = 1100
        clip = {"x": 0, "y": 0, "width": options.width, "height": options.height or height}
        page.screenshot(path=options.picture, full_page=True, clip=clip)


if __name__ == "__main__":
    main()
