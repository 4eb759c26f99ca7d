"""What commands and gateways have in common: the world served inside a namespace, and processes started there."""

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
from replyproof.targets.config import Target
from replyproof.targets.sandbox.names import NameServer
from replyproof.targets.sandbox.namespace import WAYS_OUT, Namespace
from replyproof.targets.sandbox.process import Process
from replyproof.targets.sandbox.sharing import Bookings, SharedWorld, non_public_names
from replyproof.targets.session import Play, Session, Skip
from replyproof.world.conversation import Conversation
from replyproof.world.loopback import Server
from replyproof.world.platforms import find_platform
from replyproof.world.stage import Stage
from replyproof.world.transcript import Transcript
from replyproof.world.wire import MAX_BODY

_PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
_AUTHORITY_VARIABLES = ("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
# How many scenarios queue for a place. With many, some are free to play while others wait for a host or a path.
_QUEUE = 200


class SandboxedSession(Session):
    sweeps = False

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
            self.world = SharedWorld(find_platform(target.settings.platform), self.namespace.folder)
            self.setting = self.world.setting
            self._serve(stack)
            self.bookings = Bookings(self.setting.root, parallel)
            stack.callback(self._stop)
            self.start(stack)
            self._exits = stack.pop_all()

    @abstractmethod
    def start(self, stack: ExitStack) -> None: ...

    @abstractmethod
    def converse(self, conversation: Conversation, split: Split) -> None:
        """Play every turn, calling `bookings.lay` before each."""

    def _serve(self, stack: ExitStack) -> None:
        for folder in (self.setting.workspace, self.setting.outside, f"{self.setting.root}/tmp"):
            os.makedirs(folder)
        authority, listen = Path(self.setting.root, "run/ca.pem"), partial(self._listener, "127.0.0.1")
        self.server = stack.enter_context(closing(Server(self.world, authority, listen, MAX_BODY)))
        self.places = {
            "home": self.setting.home,
            "workspace": self.setting.workspace,
            "token": self.setting.token,
            "proxy_url": self.server.proxy,
            "ca_file": str(self.server.ca_file),
        }
        if hosts := self.world.platform.hosts:
            self.places["platform_url"] = self.server.origin(hosts[0])
        if not self.namespace.obstacle:
            stack.callback(NameServer(self.namespace.socket(kind=socket.SOCK_DGRAM), self.world.resolve).close)
            self._watch({80, 443})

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
            "HOME": self.setting.home,
            "TMPDIR": f"{self.setting.root}/tmp",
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

    def cannot_play(self, stage: Stage) -> Skip | None:
        if stage.scenario.cwd:
            return Skip("not-applicable", "the directory of a running process cannot be changed")
        faults = {fault.fail for exchange in stage.scenario.exchanges for fault in exchange.faults}
        if "unreachable" in faults and self.world.platform.hosts:
            return Skip("not-applicable", "a real listener cannot refuse the connection of one call only")
        if self.namespace.obstacle:
            names = non_public_names(stage)
            why = f"there is no network namespace here ({self.namespace.obstacle})"
            return (
                Skip("not-run", f"it names {names[0]}, which is not public, and {why}. {WAYS_OUT}") if names else None
            )
        try:
            self._watch({port for url in stage.resources.urls() if (port := _port_of(url))})
        except OSError as error:
            return Skip("not-run", f"a port that it names cannot be watched: {error.strerror}")
        return None

    @contextmanager
    def staged(self, stage: Stage) -> Iterator[Play]:
        with self.bookings.booked(stage):
            yield partial(self.play, stage)

    def play(self, stage: Stage, split: Split) -> Transcript:
        with self.world.open(stage) as conversation:
            self.converse(conversation, split)
            if self.server.errors:
                raise self.server.errors.pop()
            return conversation.transcript()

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
