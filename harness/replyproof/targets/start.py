"""Starts a target of any kind. Each kind is imported only when used."""

from collections.abc import Callable
from dataclasses import replace

from replyproof.targets.presets import find_preset
from replyproof.targets.session import Session
from replyproof.targets.target import Target, TargetSettings


def start_session(target: Target) -> Session:
    kind = preset = None
    if target.settings.preset:
        preset = find_preset(target.settings.preset)
        target = replace(target, settings=_overridden(preset.settings(target), target.settings))
        kind = preset.session(target.settings)
    session = (kind or _kind_of(target))(target)
    session.version = target.settings.version or session.version
    if preset:
        session.host_failures = preset.host_failures(target.settings)
    return session


def _overridden(preset: TargetSettings, own: TargetSettings) -> TargetSettings:
    changes = {key: getattr(own, key) for key in own.model_fields_set} | {"env": preset.env | own.env}
    if own.gateway and preset.gateway:
        given = {key: getattr(own.gateway, key) for key in own.gateway.model_fields_set}
        changes["gateway"] = preset.gateway.model_copy(
            update=given | {"files": preset.gateway.files | own.gateway.files}
        )
    return preset.model_copy(update=changes)


def _kind_of(target: Target) -> Callable[[Target], Session]:
    if target.settings.gateway:
        from replyproof.targets.gateway.session import GatewaySession

        return GatewaySession
    if target.settings.command:
        from replyproof.targets.command.session import CommandSession

        return CommandSession
    from replyproof.targets.python.session import PythonSession

    return PythonSession
