"""An adapter with two faults, each of which a test can mend by editing one line."""

import threading

from replyproof.protocol import FilePolicy, Pipeline, Sender, TurnRunner
from replyproof.reference.generic import ChatChannel

FILTERS_PREVIEWS = False
REMEMBERS_MEDIA = False


class Forgetful(Pipeline):
    def is_repeat(self, key):
        return REMEMBERS_MEDIA and super().is_repeat(key)


class Hasty(TurnRunner):
    raw = ""

    async def on_delta(self, delta):
        self.raw += delta
        if FILTERS_PREVIEWS or "[[" not in self.raw:
            await super().on_delta(delta)
        else:
            await self.sender.preview.show(self.raw, None)


async def deliver(turn):
    pipeline = Forgetful(turn.message_id, FilePolicy(turn.workspace, turn.home, turn.readable))
    await Hasty(pipeline, Sender(ChatChannel(turn))).run(turn)


async def get_stuck(turn):
    if turn.inbound_text == "Is there a map?":
        threading.Event().wait()
    await deliver(turn)
