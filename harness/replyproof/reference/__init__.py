"""Conforming adapters, and the faults planted in them."""

CHANNELS = {
    "generic": f"{__name__}.generic:ChatChannel",
    "control-ui": f"{__name__}.generic:ControlUiChannel",
    "telegram": f"{__name__}.telegram:TelegramChannel",
    "discord": f"{__name__}.discord:DiscordChannel",
    "slack": f"{__name__}.slack:SlackChannel",
}
"""Where each platform's channel is. Most import httpx, so they are loaded only when used."""
