"""The world on loopback, for targets that run in another process."""

from replyproof.world.loopback.server import Server, serve

__all__ = ["Server", "serve"]
