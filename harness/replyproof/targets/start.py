"""Starts a target of any kind. Each kind is imported only when used."""

from replyproof.targets.config import Target
from replyproof.targets.session import Session


def start_session(target: Target) -> Session:
    from replyproof.targets.python.session import PythonSession

    return PythonSession(target)
