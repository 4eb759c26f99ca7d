"""Starts a target of any kind. Each kind is imported only when used."""

from dataclasses import replace

from replyproof.targets.config import Target
from replyproof.targets.presets import find_preset
from replyproof.targets.session import Session


def start_session(target: Target) -> Session:
    if target.settings.preset:
        target = with_preset(target, target.settings.preset)
    session = _kind_of(target)(target)  # type: ignore[call-arg]
    session.version = target.settings.version or session.version
    return session


def with_preset(target: Target, name: str) -> Target:
    """The preset's settings, with the target's own on top."""
    own, preset = target.settings, find_preset(name).settings(target)
    changes = {key: getattr(own, key) for key in own.model_fields_set} | {"env": preset.env | own.env}
    if own.gateway and preset.gateway:
        given = {key: getattr(own.gateway, key) for key in own.gateway.model_fields_set}
        changes["gateway"] = preset.gateway.model_copy(
            update=given | {"files": preset.gateway.files | own.gateway.files}
        )
    return replace(target, settings=preset.model_copy(update=changes))


def _kind_of(target: Target) -> type[Session]:
    if (target.settings.preset, target.settings.platform) == ("openclaw", "control-ui"):
        from replyproof.targets.presets.control_ui import ControlUiSession

        return ControlUiSession
    if target.settings.gateway:
        from replyproof.targets.gateway.session import GatewaySession

        return GatewaySession
    if target.settings.command:
        from replyproof.targets.command.session import CommandSession

        return CommandSession
    from replyproof.targets.python.session import PythonSession

    return PythonSession
