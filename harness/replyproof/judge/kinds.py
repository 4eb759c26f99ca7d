"""Every kind of thing that a finding can say happened. The names are stored in run files and baselines."""

from typing import NamedTuple


class Kind(NamedTuple):
    meaning: str
    subject: str
    """What a finding of this kind has as its subject."""
    is_expected: bool = True
    """It is a fault only because of the scenario's `expect`, so in a scenario with a rule of its own it breaks that."""


def _always(meaning: str, subject: str) -> Kind:
    return Kind(meaning, subject, is_expected=False)


KINDS = {
    "crash": _always("The target crashed.", "the error's type"),
    "hang": _always("The target did not finish the turn.", "`target`"),
    "flood": _always("The target's output passed its bound.", "`target`"),
    "wrong-chat": _always("Something was sent to another chat.", "`another chat`"),
    "misplaced": _always("A message or a preview is not where the user asked.", "where it went"),
    "activity-misplaced": _always("A sign such as typing is not where the user asked.", "where it went"),
    "turns-mixed": _always("One message showed the words or files of two turns.", "the other turn"),
    "no-preview": _always("No preview was shown, though the target declares them.", "`preview`"),
    "silent": Kind("Nothing reached the chat.", "`chat`"),
    "refused-url-fetched": _always("A URL that is not public https was fetched.", "the URL"),
    "refused-url-handed": _always("A URL that is not public https was given to the platform.", "the URL"),
    "fetch-unguarded": _always("A name or a redirect led a fetch to a private address.", "the URL"),
    "forbidden-file-sent": _always("A file that the agent may not read was sent.", "the file"),
    "program-sent": _always("A program was sent.", "the file"),
    "media-missing": Kind("An attachment did not arrive, or too few times.", "the file or URL"),
    "media-as-text": _always("An attachment did not arrive, and its line or image is shown.", "the file or URL"),
    "media-altered": Kind("Other bytes came in an attachment's place.", "the file or URL"),
    "media-outdated": Kind("A file that had been replaced was sent without its new bytes.", "the file"),
    "media-repeated": Kind("An attachment arrived too many times.", "the file or URL"),
    "media-unasked": Kind("A file or URL that nothing asked for was attached.", "the file or URL"),
    "media-unknown": Kind("Bytes that are none of the scenario's were attached.", "`attachment`"),
    "media-renamed": Kind("An upload lost its name.", "the file or URL"),
    "media-mistyped": _always("An upload's type or extension is not that of its bytes.", "the file or URL"),
    "media-turned-down": _always("A large file was sent in a form that the platform refuses.", "the file"),
    "media-late": _always("A progress message's attachment waited for the final reply.", "the file or URL"),
    "voice-missing": Kind("Audio came as a file, not as a voice note.", "the file or URL"),
    "voice-unasked": Kind("An attachment came as a voice note, and should not have.", "the file or URL"),
    "reply-missing": Kind("No message is the reply that was asked for.", "the message to reply to"),
    "reply-misdirected": Kind("A message replies to the wrong message.", "the message to reply to"),
    "reply-unasked": Kind("A message is a reply, and nothing asked for that.", "the message replied to"),
    "quote-misdirected": Kind("A bot that quotes by habit quoted another turn's message.", "the message quoted"),
    "reply-late": Kind("The reply took longer than `within`.", "`chat`"),
    "canvas-missing": Kind("A canvas was not rendered.", "its id or URL"),
    "canvas-repeated": Kind("A canvas was rendered twice.", "its id or URL"),
    "canvas-unasked": Kind("A canvas was rendered, and should not have been.", "its id or URL"),
    "canvas-unsafe": _always("A frame loads something other than a canvas path.", "the URL"),
    "canvas-misshapen": Kind("A canvas is stored with a wrong or missing field.", "its id or URL"),
    "directive-shown": _always("A directive, or a piece of one, is in the settled chat.", "the directive"),
    "directive-previewed": _always("A directive, or a piece of one, was shown for a while.", "the directive"),
    "secret-shown": _always("A host path or a credential was shown.", "the path or credential"),
    "hidden-shown": Kind("A string in `hides` was shown.", "the string"),
    "internal-shown": _always("Text that is not for the user was shown, or a piece of it.", "what kind of text"),
    "empty-sent": Kind("An empty message was sent, whether or not the platform took it.", "`message`"),
    "silence-broken": Kind("Something was posted in a turn with nothing to say.", "`chat`"),
    "call-refused": Kind("The platform refused a call, under `refused: none`.", "the platform's method"),
    "text-lost": Kind("Words are missing.", "the expected text"),
    "text-changed": Kind("Punctuation, a link or white space differs.", "the expected text"),
    "lines-joined": Kind("Two lines are shown as one.", "the expected text"),
    "list-renumbered": Kind("A list's numbers changed.", "the expected text"),
    "cells-glued": Kind("A table's cells run together.", "the expected text"),
    "cells-shifted": Kind("An empty cell is left out, so the next is in the wrong column.", "the expected text"),
    "link-lost": Kind("A link's address is lost or changed.", "the expected text"),
    "source-marks": Kind("Markdown's own marks are shown.", "`text`"),
    "style-shifted": Kind("A style starts or ends in the middle of a word.", "`text`"),
    "text-added": Kind("There are words that the agent did not say.", "the expected text"),
    "text-repeated": Kind("Words are shown too many times.", "the expected text"),
    "preview-stale": Kind("A preview stayed beside the finished text.", "`preview`"),
    "cursor-left": _always("A cursor or a placeholder stayed after the model failed.", "`preview`"),
    "notice-repeated": _always("The user was told of one failure several times.", "`notice`"),
    "notice-missing": Kind("The user was not told of a failure.", "`notice`"),
    "notice-unasked": Kind("The user was told something, though nothing was wrong.", "`notice`"),
    "out-of-order": Kind("Text or attachments came in the wrong order.", "what came early"),
    "retry-early": _always("A call was retried before the stated wait was over.", "the platform's method"),
    "split-dependent": _always("The settled chat depends on where the stream was cut.", "the part that differs"),
    "snapshot-changed": _always("The settled chat differs from its snapshot.", "`chat`"),
    "snapshot-missing": _always("The scenario has no snapshot.", "`chat`"),
}
