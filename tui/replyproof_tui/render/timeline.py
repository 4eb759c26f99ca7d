"""A transcript's entries as rows: the agent in the left lane, and what the target did in the right."""

from collections.abc import Sequence

from textual.content import Content

from replyproof.judge.finding import Finding
from replyproof.results.cause_text import counted
from replyproof.results.describe import describe_entry
from replyproof.results.view import event_view
from replyproof.results.visible import visible
from replyproof.world.transcript import ENDINGS, Entry
from replyproof_tui.render.text import (
    ACCENT,
    BAD,
    FAINT,
    GOOD,
    INFO,
    QUIET,
    WARNING,
    fitted,
    line,
    lines,
    stack,
)

_STYLES = {"user": INFO, "agent": ACCENT, "chat": GOOD, "web": WARNING, "file": WARNING, "guard": BAD, "target": QUIET}
_WITH_CLOCK = 64
_BEFORE_EVIDENCE = 6


def timeline_row(entry: Entry, findings: Sequence[Finding], width: int) -> Content:
    """`findings` are those that point at this entry."""
    event = event_view(entry, findings)
    action, _, rest = describe_entry(entry, findings)[:1000].partition(" ")
    if entry.actor == "target" and not rest:
        rest = visible(entry.text[:300].strip())
    name = Content.assemble(
        (f"{entry.actor} ", BAD if entry.action in ENDINGS else _STYLES[entry.actor]), (action, "bold")
    )
    flag = line(event.mark and f" ◀ {event.mark}", f"bold {BAD}").truncate(width // 3, ellipsis=True)
    incoming = entry.actor in ("user", "agent")
    clock = Content.styled(f"{entry.at:5.1f}s  " if width >= _WITH_CLOCK else "", QUIET)
    # A row has one actor, so the agent's words may run on into the other lane.
    lead = clock if incoming else clock + Content.styled(f"{'└':>{max(width // 5 - 6, 2)}} ", FAINT)
    room = width - lead.cell_length - flag.cell_length
    said, left = (
        line(f" {rest.lstrip()}", WARNING if entry.actor == "chat" and entry.status else ""),
        room - name.cell_length,
    )
    if event.evidence and said.cell_length > left > 0:
        start = said.plain.rfind(visible(event.evidence[0])) - _BEFORE_EVIDENCE
        said = (line(" …") + said[start:] if start > 0 else said).truncate(left, ellipsis=True)
    return lead + name.truncate(room) + fitted(said, left) + flag


def unrelated_row(count: int) -> Content:
    return line(f"… {counted(count, 'event')} unrelated to the scenario", f"italic {QUIET}")


def unrelated_in_full(entries: Sequence[Entry]) -> Content:
    urls = list(dict.fromkeys(entry.url for entry in entries if entry.url))
    return stack(line("u shows each", QUIET), *(line(url[:300]) for url in urls[:10]))


def entry_in_full(entry: Entry) -> Content:
    """What a row has no room for."""
    facts = [entry.url, entry.address, str(entry.status or ""), entry.note, *entry.media]
    facts += [f"retry after {entry.retry_after:g} s"] if entry.retry_after else []
    title = line(" · ".join([f"{entry.actor} {entry.action} at {entry.at:.1f} s", *filter(None, facts)])[:1000], QUIET)
    text = entry.message.text if entry.message else entry.text
    return stack(title, lines(text, most=3000)) if text else title
