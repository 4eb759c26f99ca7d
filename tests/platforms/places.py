"""A bench whose chat is the one where the user asked, and an adapter that gets its message as a gateway does."""

import asyncio

from replyproof.world.inprocess.target_threads import own_context


def asked_in(bench_class, place, **inbound):
    bench = bench_class(inbound={"in": place, **inbound})
    bench.direct, bench.chat = bench.chat, bench.chat.play.running[0].chat
    return bench


async def listening():
    while not own_context().world.platform.is_listening():
        await asyncio.sleep(0.1)


def user_writes(turn, text):
    world = own_context().world
    with world.lock:
        world.platform.receive(world.conversation(turn.chat_id), text)


def places_of(transcript):
    assert not [entry for entry in transcript.entries if entry.actor == "guard" or entry.status]
    assert not transcript.cut_short, transcript.entries[-1]
    return [(message.text, *message.place, message.reply_to) for message in transcript.messages]
