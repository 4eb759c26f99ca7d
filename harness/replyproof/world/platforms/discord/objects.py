"""The objects that no scenario changes: the two bots, their applications, and the one guild."""

from base64 import b64encode
from typing import Any

Json = dict[str, Any]

GUILD_ID = "1100000000000000001"
TIMESTAMP = "2025-01-01T00:00:00.000000+00:00"
_PERSON: Json = {
    "discriminator": "0",
    "avatar": None,
    "global_name": None,
    "primary_guild": None,
    "flags": 0,
    "public_flags": 0,
}
BOT = {"id": "1100000000000000002", "username": "replyproof", "bot": True, **_PERSON}
USER = {"id": "1100000000000000003", "username": "user", **_PERSON}
SECOND_BOT = BOT | {"id": "1100000000000000004", "username": "second"}
# Libraries read the bot's id from a token's first part.
TOKEN, SECOND_TOKEN = (
    b64encode(bot["id"].encode()).decode().rstrip("=") + ".replyproof.fake-token" for bot in (BOT, SECOND_BOT)
)
EVERYONE: Json = {
    "id": GUILD_ID,
    "name": "@everyone",
    "permissions": str(2**51 - 1),
    "colors": {"primary_color": 0, "secondary_color": None, "tertiary_color": None},
    **dict.fromkeys(("color", "position", "flags"), 0),
    **dict.fromkeys(("hoist", "managed", "mentionable"), False),
    **dict.fromkeys(("description", "icon", "unicode_emoji")),
}
GUILD: Json = {
    "id": GUILD_ID,
    "name": "replyproof",
    "owner_id": USER["id"],
    "roles": [EVERYONE],
    "afk_timeout": 300,
    "max_video_channel_users": 25,
    "preferred_locale": "en-US",
    **{name: [] for name in ("features", "emojis", "stickers")},
    **dict.fromkeys(("widget_enabled", "premium_progress_bar_enabled", "nsfw"), False),
    **dict.fromkeys(("icon", "splash", "discovery_splash", "banner", "description", "vanity_url_code")),
    **dict.fromkeys(("application_id", "incidents_data", "max_presences")),
    **{f"{kind}_channel_id": None for kind in ("afk", "system", "rules", "public_updates", "safety_alerts", "widget")},
    **{f"{kind}_level": 0 for kind in ("verification", "mfa", "nsfw")},
    **dict.fromkeys(("default_message_notifications", "explicit_content_filter", "system_channel_flags"), 0),
    "premium_tier": 0,
    "premium_subscription_count": 0,
    "max_members": 500_000,
}
# The switches for the presence, members and message content intents are on.
_INTENT_FLAGS = 1 << 13 | 1 << 15 | 1 << 19


def bot_with(token: str) -> Json:
    """Any token but the second bot's is the first's."""
    return SECOND_BOT if token == SECOND_TOKEN else BOT


def own_user(bot: Json) -> Json:
    return bot | {"mfa_enabled": False, "locale": "en-US"}


def user(user_id: str) -> Json:
    return next((bot for bot in (BOT, SECOND_BOT) if bot["id"] == user_id), USER | {"id": user_id})


def member(user_id: str) -> Json:
    unset = dict.fromkeys(("avatar", "banner", "nick", "premium_since", "communication_disabled_until"))
    switches = dict.fromkeys(("pending", "mute", "deaf"), False)
    return {"user": user(user_id), "roles": [], "joined_at": TIMESTAMP, "flags": 0} | unset | switches


def direct_channel(chat_id: str, user_id: str) -> Json:
    return {"id": chat_id, "type": 1, "flags": 0, "last_message_id": None, "recipients": [user(user_id)]}


def application(bot: Json) -> Json:
    return {
        "id": bot["id"],
        "name": bot["username"],
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": USER,
        "verify_key": "",
        "flags": _INTENT_FLAGS,
        "flags_new": str(_INTENT_FLAGS),
        "explicit_content_filter": 0,
        "redirect_uris": [],
        "eligible_oauth2_scopes": [],
        **dict.fromkeys(("type", "team", "interactions_endpoint_url", "role_connections_verification_url")),
        **{f"approximate_{kind}_count": 1 for kind in ("guild", "user_install", "user_authorization")},
    }
