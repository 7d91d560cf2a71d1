"""Retake docs/board.png: the board's first page, as a fresh clone shows it.

python -m benchmarks.board_screenshot
"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.board_pages import running_board
from benchmarks.harness import scratch_folder

PICTURE = Path(__file__).parent.parent / "docs" / "board.png"


def main() -> None:
    with scratch_folder(), running_board() as address, sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1240, "height": 800}, device_scale_factor=1.5)
        page.goto(address, wait_until="networkidle")
        bottom = page.locator("#arms").evaluate("card => card.getBoundingClientRect().bottom")
        page.set_viewport_size({"width": 1240, "height": round(bottom) + 16})
        page.screenshot(path=PICTURE)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
