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
from .embeds import frame_url
from .fetch import Fetcher
from .files import FilePolicy
from .parser import Scanner, parse_reply
from .pipeline import Attachment, Delivery, Pipeline
from .preview import Preview
from .reply import MediaError, Rejected, Reply
from .retries import Retrier
from .sender import Sender
from .split import split_text
from .stream import StreamFilter
from .urls import is_public_address, is_public_https

__all__ = [
    "Attachment",
    "Channel",
    "ChannelLimits",
    "ChatError",
    "Delivery",
    "Fetcher",
    "FilePolicy",
    "MaybeDelivered",
    "MediaError",
    "Outgoing",
    "Pipeline",
    "Preview",
    "Refused",
    "Rejected",
    "Reply",
    "ReplyTargetMissing",
    "Retrier",
    "RetryLater",
    "Scanner",
    "Sender",
    "StreamFilter",
    "TurnResult",
    "TurnRunner",
    "Upload",
    "deliver_turn",
    "frame_url",
    "is_public_address",
    "is_public_https",
    "parse_reply",
    "split_text",
]
