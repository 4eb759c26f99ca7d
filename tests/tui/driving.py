"""Drives the explorer by keys, and reads it as a person would: from the screen."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

from replyproof.targets.config import find_project
from replyproof_tui.app import ExplorerApp
from replyproof_tui.state.workspace import open_workspace

LEAKY, REPEATING = "tag-split-across-deltas", "map-repeated-in-final"


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.pilot.pause()

    def sees(self, selector=None):
        """The text on the screen, or in one widget's part of it."""
        screen = self.app.screen
        region = screen.query_one(selector).region if selector else screen.region
        strips = screen._compositor.render_strips()[region.y : region.bottom]
        return "\n".join(strip.crop(region.x, region.right).text for strip in strips)

    async def waits_for(self, text, selector=None, *, gone=False):
        for _ in range(600):
            if (text in self.sees(selector)) != gone:
                return
            await asyncio.sleep(0.05)
        raise AssertionError(f"{text!r} never {'went' if gone else 'showed'}:\n{self.sees()}")

    @property
    def notices(self):
        return [notification.message for notification in self.app._notifications]


@asynccontextmanager
async def exploring(*files, size=(120, 40), workspace=None):
    app = ExplorerApp(workspace or open_workspace(find_project(), files))
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        yield User(pilot)


def mend(*names):
    """Edit the adapter, as its author would."""
    adapter = Path("ferrybot.py")
    for name in names:
        adapter.write_text(adapter.read_text().replace(f"{name} = False", f"{name} = True"))
