"""What a fake of your own chat platform is made of. Offer it under the entry point group `replyproof.platforms`."""

from replyproof.protocol.channel import Upload
from replyproof.scenario.placeholders import Limits
from replyproof.world.conversation import Conversation
from replyproof.world.http import Disconnected, Form, Request, Response, Wait, json_response, read_form
from replyproof.world.platforms.base import CHAT_FEATURES, Platform, Surroundings, with_faults
from replyproof.world.platforms.calls import ApiCall, ApiPlatform, Rejection
from replyproof.world.platforms.rendering import Rendered
from replyproof.world.platforms.routes import Route
from replyproof.world.transcript import Attachment, Style
from replyproof.world.webhooks import Webhook
from replyproof.world.websocket import WebSocket

__all__ = [
    "CHAT_FEATURES",
    "ApiCall",
    "ApiPlatform",
    "Attachment",
    "Conversation",
    "Disconnected",
    "Form",
    "Limits",
    "Platform",
    "Rejection",
    "Rendered",
    "Request",
    "Response",
    "Route",
    "Style",
    "Surroundings",
    "Upload",
    "Wait",
    "WebSocket",
    "Webhook",
    "json_response",
    "read_form",
    "with_faults",
]
