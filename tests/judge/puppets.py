"""Adapters that do exactly as they are told, whatever the agent says."""

from replyproof import Upload


def sends(*messages):
    """Each message is a text, or the keywords of `send`. Media is named by its path in the workspace, or by URL."""

    async def deliver(turn):
        async for _ in turn:
            pass
        for message in messages:
            keywords = {"text": message} if isinstance(message, str) else dict(message)
            keywords["media"] = [_item(turn, name) for name in keywords.get("media", ())]
            if keywords.get("reply_to") == "current":
                keywords["reply_to"] = turn.message_id
            await turn.chat.send(**keywords)

    return deliver


def _item(turn, name):
    if isinstance(name, Upload) or "://" in name:
        return name
    return Upload(name.rpartition("/")[2], (turn.workspace / name).read_bytes())


def previews(shown, settled, *, keep=False, **keywords):
    """Shows one preview at the first delta."""

    async def deliver(turn):
        preview = None
        async for event in turn:
            if event.kind == "delta" and preview is None:
                preview = await turn.chat.send(shown)
        if not keep:
            await turn.chat.delete(preview)
        await turn.chat.send(settled, **keywords)

    return deliver


def rules(findings):
    return sorted({finding.rule for finding in findings})
