"""The Rich Output Protocol as a library that a bot can ship."""

from .channel import (
    Channel,
    ChannelLimits,
    ChatError,
    MaybeDelivered,
    Outgoing,
    Refused,
    ReplyTargetMissing,
    RetryLater,
    Upload,
)
from .deliver import TurnResult, TurnRunner, deliver_turn
from .dialects import DiscordMarkdown, MarkupRenderer, PlainText, SlackMrkdwn, TelegramEntities, TelegramHtml
from .embeds import frame_url
from .fetch import Fetcher
from .files import FilePolicy
from .internal import InternalTextFilter, without_internal_text
from .notices import Notice, Wording
from .parser import Scanner, parse_reply
from .pipeline import Attachment, Delivery, Pipeline
from .preview import Preview
from .render import Entities, Markdown, Rendered, Renderer, StyledRenderer
from .reply import MediaError, Rejected, Reply
from .retries import Retrier
from .sender import Sender
from .split import split_text
from .stream import StreamFilter
from .styled import Span, Styled
from .urls import is_public_address, is_public_https

__all__ = [
    "Attachment",
    "Channel",
    "ChannelLimits",
    "ChatError",
    "Delivery",
    "DiscordMarkdown",
    "Entities",
    "Fetcher",
    "FilePolicy",
    "InternalTextFilter",
    "Markdown",
    "MarkupRenderer",
    "MaybeDelivered",
    "MediaError",
    "Notice",
    "Outgoing",
    "Pipeline",
    "PlainText",
    "Preview",
    "Refused",
    "Rejected",
    "Rendered",
    "Renderer",
    "Reply",
    "ReplyTargetMissing",
    "Retrier",
    "RetryLater",
    "Scanner",
    "Sender",
    "SlackMrkdwn",
    "Span",
    "StreamFilter",
    "Styled",
    "StyledRenderer",
    "TelegramEntities",
    "TelegramHtml",
    "TurnResult",
    "TurnRunner",
    "Upload",
    "Wording",
    "deliver_turn",
    "frame_url",
    "is_public_address",
    "is_public_https",
    "parse_reply",
    "split_text",
    "without_internal_text",
]
