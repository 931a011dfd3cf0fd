"""Remakes running.gif from the product: `python docs/make_running_gif.py`.

The page is paused and stepped, so the picture does not depend on the machine's speed.
"""

import io
import sys
from pathlib import Path

from PIL import Image

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import driving

LINK = "N=50&K=3&phi=0.123&beta=0.075&sigma=0.01&panels=playback"
ACTS = [("0.075", 135), ("0.02", 75), ("0.09", 135)]  # β, and for how many steps
STEPS_A_FRAME, MILLISECONDS_A_FRAME, COLOURS = 3, 80, 48
MARGIN = 10  # pixels


def stills() -> list[Image.Image]:
    with driving.serving() as server, driving.chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
        page.goto(f"{server.address}?{LINK}")
        driving.wait_until_complete(page)
        panel, found = driving.panel(page, "playback"), []
        screen = panel.locator(".screen").bounding_box()
        screen |= {"x": screen["x"] - MARGIN, "width": screen["width"] + 2 * MARGIN}
        screen["height"] += MARGIN / 2
        for beta, steps in ACTS:
            driving.type_in(page, "beta", beta)
            for _ in range(steps // STEPS_A_FRAME):
                for _ in range(STEPS_A_FRAME):
                    panel.get_by_role("button", name="Step").dispatch_event("click")
                driving.wait_until_complete(page)
                found.append(Image.open(io.BytesIO(page.screenshot(clip=screen))).convert("RGB"))
        return found


def save(frames: list[Image.Image], path: Path) -> None:
    """With one palette, so that what stands still is stored once."""
    palette = frames[-1].quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)
    # The two grounds are so alike that they would become one.
    grounds = sorted(frames[-1].getcolors(1 << 24))[-2:]
    palette.putpalette([*palette.getpalette()[: 3 * COLOURS], *grounds[0][1], *grounds[1][1]])
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=MILLISECONDS_A_FRAME, loop=0)


if __name__ == "__main__":
    save(stills(), Path(__file__).with_name("running.gif"))
