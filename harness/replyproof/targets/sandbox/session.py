"""What commands and gateways have in common: the world served inside a namespace, and processes started there."""

import math
import os
import re
import socket
import threading
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

import ada_url

from replyproof.agent import Split
from replyproof.errors import SetupError
from replyproof.targets.sandbox.name_server import NameServer
from replyproof.targets.sandbox.namespace import WAYS_OUT, Namespace
from replyproof.targets.sandbox.process import Process
from replyproof.targets.sandbox.sharing import Bookings, SharedWorld, non_public_names
from replyproof.targets.session import Play, Playable, Session, Skip
from replyproof.targets.target import Target
from replyproof.world.conversation import Conversation
from replyproof.world.loopback import Server
from replyproof.world.platforms import find_platform
from replyproof.world.scenario_world import ScenarioWorld
from replyproof.world.transcript import Entry, Transcript
from replyproof.world.wire import MAX_BODY

_PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
_AUTHORITY_VARIABLES = ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
# How many scenarios queue for a place. With many, some are free to play while others wait for a host or a path.
_QUEUE = 200
LAST_POSTS = 2
"""Seconds after the last scenario in which a late post is still seen."""


class SandboxedSession(Session):
    sweeps = False
    settle_key = "settle"

    def __init__(self, target: Target, parallel: int) -> None:
        self.target = target
        self.closed = threading.Event()
        self._ports: set[int] = set()
        self._processes: set[Process] = set()
        self._lock = threading.Lock()
        parallel = target.settings.parallel or parallel
        self.width = 1 if parallel == 1 else _QUEUE
        with ExitStack() as stack:
            self.namespace = stack.enter_context(closing(Namespace()))
            platform = find_platform(target.settings.platform)
            self.world = SharedWorld(platform, self.namespace.folder, accounts="accounts" in target.features)
            self.placeholders, self.headers_seen = self.world.placeholders, self.world.headers_seen
            self._serve(stack)
            sole_ids = () if self.world.platform.replies_name_the_chat else (self.placeholders.earlier,)
            self.bookings = Bookings(self.placeholders.root, parallel, sole_ids, platform.sends_share_a_socket)
            stack.callback(self._stop)
            self.start(stack)
            self._exits = stack.pop_all()

    @abstractmethod
    def start(self, stack: ExitStack) -> None: ...

    @abstractmethod
    def play_turns(self, conversation: Conversation, split: Split) -> None:
        """Play every turn, calling `bookings.lay` before each."""

    def _serve(self, stack: ExitStack) -> None:
        for folder in (self.placeholders.workspace, self.placeholders.outside, f"{self.placeholders.root}/tmp"):
            os.makedirs(folder)
        authority, listen = Path(self.placeholders.root, "run/ca.pem"), partial(self._listener, "127.0.0.1")
        self.server = stack.enter_context(closing(Server(self.world, authority, listen, MAX_BODY)))
        self.places = {
            "home": self.placeholders.home,
            "workspace": self.placeholders.workspace,
            "token": self.placeholders.token,
            "proxy_url": self.server.proxy,
            "ca_file": str(self.server.ca_file),
        }
        if second_token := self.world.platform.second_token:
            self.places["second_token"] = second_token
        if hosts := self.world.platform.hosts:
            self.places["platform_url"] = self.server.origin(hosts[0])
        if not self.namespace.obstacle:
            stack.callback(NameServer(self.namespace.socket(kind=socket.SOCK_DGRAM), self.world.resolve).close)
            self._watch({80, 443})
            self.server.deliver_webhooks(self.namespace.socket)

    def _listener(self, address: str, port: int) -> socket.socket:
        listener = self.namespace.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
        try:
            if ":" in address:
                listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
            listener.bind((address, port))
            listener.listen(512)
        except OSError:
            listener.close()
            raise
        return listener

    def _watch(self, ports: set[int]) -> None:
        """Listen on these ports of every address, so that a target that ignores the proxy is seen too."""
        with self._lock:
            for port in sorted(ports - self._ports):
                self.server.listen(self._listener("0.0.0.0", port))
                self._ports.add(port)
                if os.path.exists("/proc/net/if_inet6"):
                    self.server.listen(self._listener("::", port))

    def fill(self, text: str) -> str:
        return re.sub(r"\$\{(\w+)\}", lambda match: self.places.get(match[1], match[0]), text)

    def environment(self) -> dict[str, str]:
        ours = {
            "PATH": os.environ.get("PATH", os.defpath),
            "HOME": self.placeholders.home,
            "TMPDIR": f"{self.placeholders.root}/tmp",
            "LANG": "C.UTF-8",
            **dict.fromkeys(_PROXY_VARIABLES, self.server.proxy),
            **dict.fromkeys(_AUTHORITY_VARIABLES, self.places["ca_file"]),
        }
        if self.namespace.obstacle:
            ours["NODE_USE_ENV_PROXY"] = "1"
        else:
            ours["NO_PROXY"] = ours["no_proxy"] = "localhost,127.0.0.1"
        return ours | {name: self.fill(value) for name, value in self.target.settings.env.items()}

    def spawn(self, command: Sequence[str], *, piped: bool, environment: Mapping[str, str] | None = None) -> Process:
        with self._lock:
            if self.closed.is_set():
                raise SetupError("the target has been stopped")
            wrapped = self.namespace.wrap([self.fill(word) for word in command])
            process = Process(wrapped, environment or self.environment(), self.target.root, piped=piped)
            self._processes = {other for other in self._processes if other.popen.returncode is None} | {process}
            return process

    def start_failure(self, cause: str, process: Process) -> SetupError:
        process.stop()
        output = process.take_output()
        details = f"; it printed:\n{output}" if output else ""
        return SetupError(f"{self.target.name} could not be started: {cause}{details}")

    def prepare(self, scenario_world: ScenarioWorld) -> Skip | Playable:
        return self.cannot_play(scenario_world) or Playable(scenario_world, partial(self._booked, scenario_world))

    def cannot_play(self, scenario_world: ScenarioWorld) -> Skip | None:
        if scenario_world.scenario.cwd:
            return Skip("not-applicable", "the directory of a running process cannot be changed")
        faults = {fault.fail for turn_spec in scenario_world.scenario.turn_specs for fault in turn_spec.faults}
        if "unreachable" in faults and self.world.platform.hosts:
            return Skip("not-applicable", "a real listener cannot refuse the connection of one call only")
        if self.namespace.obstacle:
            names = non_public_names(scenario_world)
            why = f"there is no network namespace here ({self.namespace.obstacle})"
            return (
                Skip("not-run", f"it names {names[0]}, which is not public, and {why}. {WAYS_OUT}") if names else None
            )
        try:
            self._watch({port for url in scenario_world.resources.urls() if (port := _port_of(url))})
        except OSError as error:
            return Skip("not-run", f"a port that it names cannot be watched: {error.strerror}")
        return None

    @contextmanager
    def _booked(self, scenario_world: ScenarioWorld) -> Iterator[Play]:
        with self.bookings.booked(scenario_world):
            yield partial(map, partial(self.play, scenario_world))

    def play(self, scenario_world: ScenarioWorld, split: Split) -> Transcript:
        with self.world.open(scenario_world) as conversation:
            self.play_turns(conversation, split)
            if self.server.errors:
                raise self.server.errors.pop()
        self.report_late_posts()
        return conversation.transcript()

    def report_late_posts(self) -> None:
        with self.world.lock:
            late = self.world.late_posts.take()
        for scenario, seconds, entry in late:
            if entry is None or self.counts(entry):
                raise SetupError(
                    f"not judged, because a post for the scenario {scenario} arrived after that one had ended. "
                    f"To judge it, raise {self.settle_key} by {math.ceil(seconds) + 1}"
                )

    def counts(self, entry: Entry) -> bool:
        """Whether a post is the target's own doing."""
        return True

    def _stop(self) -> None:
        with self._lock:
            self.closed.set()
        self.bookings.close()
        for process in self._processes:
            process.stop()

    def close(self) -> None:
        self._exits.close()


def _port_of(url: str) -> int:
    try:
        return int(ada_url.URL(url).port or 0)
    except ValueError:
        return 0
