"""A small platform with a WebSocket, and the world served in both ways."""

import ssl
from contextlib import contextmanager
from types import SimpleNamespace

from replyproof.world.http import Disconnected, Response, Wait
from replyproof.world.inprocess.target_threads import own_context
from replyproof.world.loopback import serve
from replyproof.world.platforms.generic import Generic
from replyproof.world.scenario_world import ScenarioWorld
from replyproof.world.websocket import WebSocket
from replyproof.world.world import World
from world.inside import case

HOST = "socket.example.com"


class Echo(WebSocket):
    code = None

    def opened(self):
        self.send("hello")

    def received(self, message):
        match message:
            case "later":
                self.later(0.05, lambda: self.send("pushed"))
            case "slow":
                return Wait(0.05, lambda: Response(200, b"at last"))
            case "hour":
                self.later(3000, lambda: self.send("pushed"))
            case "ping":
                self.ping(b"there?")
            case "close":
                self.close(4004, "go away")
            case "drop":
                raise Disconnected
            case "crash":
                raise ZeroDivisionError
            case _:
                self.send(message)
        return None

    def closed(self, code):
        self.code = code


def offer_sockets(world):
    sockets = []

    def handle(request):
        sockets.append(Echo())
        return sockets[-1].accept(request)

    world.services[HOST] = handle
    return sockets


def in_process(probe, job):
    def run(_):
        world = own_context().world
        return job(SimpleNamespace(world=world, sockets=offer_sockets(world), proxy=None, ssl=None))

    return probe(run)


@contextmanager
def on_loopback():
    world = World(Generic, "/nowhere")
    with serve(world) as server, world.open(ScenarioWorld(case().scenario, world.placeholders)):
        trust = ssl.create_default_context(cafile=server.ca_file)
        yield SimpleNamespace(world=world, sockets=offer_sockets(world), proxy=server.proxy, ssl=trust, server=server)
