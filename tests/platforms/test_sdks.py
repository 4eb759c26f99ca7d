"""Each real SDK, unchanged and in process, sends text, a reply, an edit and an upload, and meets a rate limit."""

import asyncio
import random
import time
from datetime import UTC, datetime

import aiogram
import discord
import hikari
import pytest
import slack_sdk
import telegram
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.web.async_client import AsyncWebClient

from replyproof.world.platforms.telegram.text import Entity, decode

WAIT = 4


async def with_python_telegram_bot(turn):
    async with telegram.Bot(turn.token) as bot:
        chat = await bot.get_chat(turn.chat_id)
        first = await bot.send_message(chat.id, "<b>One</b>", parse_mode="HTML")
        assert first.text_html == "<b>One</b>"
        reply = await bot.send_message(chat.id, "Two", reply_to_message_id=int(turn.message_id))
        assert reply.reply_to_message.text == turn.inbound_text
        assert (await first.edit_text("One, *edited*", parse_mode="MarkdownV2")).edit_date
        photo = await bot.send_photo(chat.id, turn.workspace / "a.png", caption="Three")
        assert photo.photo[0].file_id
        with pytest.raises(telegram.error.RetryAfter, match=f"Retry in {WAIT} seconds"):
            await bot.send_message(chat.id, "Four")
        await asyncio.sleep(WAIT)
        await bot.send_message(chat.id, "Four")


async def with_aiogram(turn):
    async with aiogram.Bot(turn.token) as bot:
        assert (await bot.get_me()).is_bot
        chat = await bot.get_chat(turn.chat_id)
        first = await bot.send_message(chat.id, "<b>One</b>", parse_mode="HTML")
        assert first.html_text == "<b>One</b>"
        target = aiogram.types.ReplyParameters(message_id=int(turn.message_id))
        assert (await bot.send_message(chat.id, "Two", reply_parameters=target)).reply_to_message
        assert (await first.edit_text("One, edited")).edit_date
        photo = await bot.send_photo(chat.id, aiogram.types.FSInputFile(turn.workspace / "a.png"), caption="Three")
        assert photo.photo[0].file_id
        with pytest.raises(aiogram.exceptions.TelegramRetryAfter) as limited:
            await bot.send_message(chat.id, "Four")
        await asyncio.sleep(limited.value.retry_after)
        await bot.send_message(chat.id, "Four")


async def with_discord_py(turn):
    async with discord.Client(intents=discord.Intents.none()) as client:
        await client.login(turn.token)
        channel = await client.fetch_channel(int(turn.chat_id))
        await channel.typing()
        first = await channel.send("**One**")
        assert first.author == client.user
        reply = await (await channel.fetch_message(int(turn.message_id))).reply("Two")
        assert reply.reference.resolved.content == turn.inbound_text
        assert (await first.edit(content="One, **edited**")).edited_at
        upload = await channel.send("Three", file=discord.File(turn.workspace / "a.png"))
        assert upload.attachments[0].filename == "a.png"
        await channel.send("Four")  # It waits and tries again by itself.


async def with_hikari(turn):
    app, channel = hikari.RESTApp(), int(turn.chat_id)
    await app.start()
    async with app.acquire(turn.token, "Bot") as rest:
        assert (await rest.fetch_my_user()).id == (await rest.fetch_application()).id
        assert (await rest.fetch_channel(channel)).id == channel
        asked = await rest.fetch_message(channel, int(turn.message_id))
        assert (await rest.create_dm_channel(asked.author)).id == channel
        assert (await rest.create_message_thread(channel, asked, "Thread")).parent_id == channel
        first = await rest.create_message(channel, embed=hikari.Embed(title="One").add_field("a", "b").set_footer("c"))
        assert first.embeds[0].fields[0].value == "b"
        assert (await asked.respond("Two", reply=True)).referenced_message.content == turn.inbound_text
        assert (await first.edit("One, **edited**", embed=None)).edited_timestamp
        upload = await rest.create_message(channel, "Three", attachment=turn.workspace / "a.png")
        assert upload.attachments[0].filename == "a.png"
        await rest.create_message(channel, "Four")
    await app.close()


def with_slack_sdk(turn):
    client, chat = slack_sdk.WebClient(turn.token), {"channel": turn.chat_id}
    assert client.auth_test()["bot_id"]
    first = client.chat_postMessage(**chat, text="*One*")
    reply = client.chat_postMessage(**chat, text="Two", thread_ts=turn.message_id)
    assert reply["message"]["thread_ts"] == turn.message_id
    assert client.chat_update(**chat, ts=first["ts"], text="One, *edited*")["ts"] == first["ts"]
    upload = client.files_upload_v2(**chat, file=turn.workspace / "a.png", initial_comment="Three")
    assert upload["file"]["title"] == "a.png"
    with pytest.raises(SlackApiError, match="ratelimited") as limited:
        client.chat_postMessage(**chat, text="Four")
    time.sleep(int(limited.value.response.headers["Retry-After"]))
    client.chat_postMessage(**chat, text="Four")


async def with_async_slack_sdk(turn):
    client, chat = AsyncWebClient(turn.token), {"channel": turn.chat_id}
    client.retry_handlers.append(AsyncRateLimitErrorRetryHandler())
    first = await client.chat_postMessage(**chat, text="*One*")
    stream = await client.chat_stream(**chat, thread_ts=turn.message_id, buffer_size=1)
    for delta in ("**T", "wo", "**"):
        await stream.append(markdown_text=delta)
    assert (await stream.stop())["message"]["thread_ts"] == turn.message_id
    assert (await client.chat_update(**chat, ts=first["ts"], text="One, *edited*"))["ts"] == first["ts"]
    upload = await client.files_upload_v2(**chat, file=turn.workspace / "a.png", initial_comment="Three")
    assert upload["file"]["title"] == "a.png"
    await client.chat_postMessage(**chat, text="Four")


@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
@pytest.mark.parametrize(
    ("platform", "adapter"),
    [
        ("telegram", with_python_telegram_bot),
        ("telegram", with_aiogram),
        ("discord", with_discord_py),
        ("discord", with_hikari),
        ("slack", with_slack_sdk),
        ("slack", with_async_slack_sdk),
    ],
)
def test_an_sdk(replyproof, platform, adapter):
    faults = [{"fail": "rate-limit", "containing": "Four", "seconds": WAIT}]
    transcript = replyproof(adapter, platform=platform, files={"a.png": "png"}, faults=faults, turn=[{"final": "x"}])
    shown = [(sent.text, sent.reply_target, [item.source for item in sent.attachments]) for sent in transcript.messages]
    assert shown == [("One, edited", None, []), ("Two", "user-1", []), ("Three", None, ["a.png"]), ("Four", None, [])]
    limited, retried = [entry for entry in transcript.entries if entry.actor == "chat"][-2:]
    assert (limited.status, retried.status) == (429, 0)
    assert retried.at - limited.at >= WAIT - 0.01
    assert not [entry for entry in transcript.entries if entry.actor == "guard"]


@pytest.mark.parametrize(("mode", "rendering"), [("HTML", "text_html"), ("MarkdownV2", "text_markdown_v2")])
def test_markup_that_python_telegram_bot_writes_is_read_back(mode, rendering):
    generator = random.Random(7)
    for _ in range(300):
        text, entities = "", []
        for kind in generator.choices(["bold", "italic", "underline", "spoiler", "code", "text_link"], k=3):
            word = "".join(generator.choices("a😀é_*[]()~`>#+-=|{}.!\\<&\"'", k=generator.randint(1, 5)))
            offset, length = (len(part.encode("utf-16-le")) // 2 for part in (text, word))
            entities.append(Entity(kind, offset, length, "https://a.example/" if kind == "text_link" else None))
            text += word + " "
        theirs = [telegram.MessageEntity(item.type, item.offset, item.length, item.url) for item in entities]
        message = telegram.Message(1, datetime.now(UTC), telegram.Chat(1, "private"), text=text, entities=theirs)
        assert decode(getattr(message, rendering), mode)[:2] == (text.rstrip(), entities)


async def with_aiograms_other_methods(turn):
    types, chat, file = aiogram.types, turn.chat_id, aiogram.types.FSInputFile(turn.workspace / "a.png")
    async with aiogram.Bot(turn.token) as bot:
        for kind in ("document", "audio", "voice", "video", "animation", "video_note", "sticker"):
            assert getattr(await getattr(bot, f"send_{kind}")(chat, file), kind).file_id
        first, _ = await bot.send_media_group(chat, [types.InputMediaPhoto(media=file)] * 2)
        assert (await first.edit_caption(caption="One")).caption == "One"
        assert (await first.edit_media(types.InputMediaDocument(media=file))).document
        assert (await first.forward(chat)).document
        assert (await first.copy_to(chat)).message_id
        assert await bot.send_message_draft(int(chat), draft_id=1, text="Tw")
        assert (await bot.send_rich_message(chat, types.InputRichMessage(markdown="**Two**"))).rich_message.blocks
        assert await first.react([types.ReactionTypeEmoji(emoji="👍")])
        assert (await bot.get_chat_member(chat, int(chat))).user.id == int(chat)
        assert (await bot.get_webhook_info()).url == ""
        assert await bot.get_updates(timeout=20) == []


def test_aiogram_parses_the_other_answers_too(replyproof):
    transcript = replyproof(
        with_aiograms_other_methods, platform="telegram", files={"a.png": "png"}, turn=[{"final": "x"}]
    )
    assert ([item.source for item in transcript.attachments], transcript.text) == (["a.png"] * 11, "Two")
