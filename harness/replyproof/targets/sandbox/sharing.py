"""Scenarios that play side by side share one workspace and one web. This keeps apart those that would clash."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from replyproof.errors import SetupError
from replyproof.scenario.resources import host_of
from replyproof.targets.sandbox.late_posts import LatePosts
from replyproof.world.addresses import as_address, is_public_host
from replyproof.world.conversation import Conversation
from replyproof.world.files import Files
from replyproof.world.platforms.base import Platform
from replyproof.world.scenario_world import ScenarioWorld
from replyproof.world.world import World


def non_public_names(scenario_world: ScenarioWorld) -> list[str]:
    """The non-public hosts and addresses that a scenario leads a target to."""
    names = {name for host in scenario_world.hosts for name in (host, *scenario_world.resolve(host))}
    return sorted(name for name in names if name and not is_public_host(name))


def _place(host: str) -> str:
    """One name for all the spellings that lead a connection to the same place."""
    address = as_address(host)
    address = getattr(address, "ipv4_mapped", None) or address
    if address is None:
        return host.lower().rstrip(".")
    return "localhost" if address.is_loopback or address.is_unspecified else str(address)


def _places(scenario_world: ScenarioWorld) -> set[str]:
    return set(map(_place, (*scenario_world.hosts, *non_public_names(scenario_world))))


def _is_ambiguous(url: str) -> bool:
    """Whether a target might read another host in it than we do."""
    try:
        return _place(urlsplit(url).hostname or "") != _place(host_of(url))
    except ValueError:
        return True


class SharedWorld(World):
    """A request belongs to the scenario that names its host. What a product fetches by itself belongs to none."""

    def __init__(self, platform: type[Platform], root: str, *, accounts: bool = False) -> None:
        super().__init__(platform, root, accounts=accounts)
        self.wrong_chats = self.late_posts = LatePosts(self.direct_chats)

    def conversation(self, chat_id: str) -> Conversation | None:
        """A product may tidy up after a turn, as by removing a reaction, and must not find that the chat has gone."""
        return super().conversation(chat_id) or self.wrong_chats.closed.get(chat_id)

    def _owner(self, host: str) -> Conversation | None:
        chats = self.direct_chats()
        named = next((chat for chat in chats if _place(host) in _places(chat.scenario_world)), None)
        if named or is_public_host(host):
            return named
        return next((chat for chat in chats if any(map(_is_ambiguous, chat.scenario_world.resources.urls()))), None)


class Claim:
    """The hosts, paths and message ids that one scenario needs for itself."""

    def __init__(self, scenario_world: ScenarioWorld, sole_ids: tuple[str, ...] = (), one_socket: bool = False) -> None:
        scenario = scenario_world.scenario
        self.scenario_world = scenario_world
        self.places = _places(scenario_world)
        self.ambiguous = any(map(_is_ambiguous, scenario_world.resources.urls()))
        self.words = scenario.model_dump_json(include={"files", "steps", "then"})
        self.ids = {message_id for message_id in sole_ids if message_id in self.words}
        faults = [fault for turn_spec in scenario.turn_specs for fault in turn_spec.faults]
        # Equal values may share a path. A link, or a file that changes, equals nothing. An upload may name no chat,
        # so neither does a file that must not arrive, or whose upload must fail.
        due = {key for turn_spec in scenario.turn_specs for key in turn_spec.expect.media or ()}
        is_sharing = not (scenario.changes_files or any(fault.call == "prepare" for fault in faults))
        shared = due & scenario_world.assets[0].keys() if is_sharing else set()
        self.files = {
            path: scenario_world.assets[0][key].data if key in shared else object()
            for key, path in scenario_world.resources.paths.items()
        }
        self.disturbs_all = one_socket and any(fault.fail == "disconnect" for fault in faults)
        self.waits_for: set[Claim] = set()

    def clashes_with(self, other: "Claim") -> bool:
        return self._is_disturbed_by(other) or other._is_disturbed_by(self)

    def _is_disturbed_by(self, other: "Claim") -> bool:
        if other.disturbs_all:
            return True
        if self.places & other.places or self.ids & other.ids or (self.places and other.ambiguous):
            return True
        # A scenario may count on a file's absence, so a name that it merely mentions clashes too.
        return any(
            self.files[path] != content if path in self.files else os.path.basename(path) in self.words
            for path, content in other.files.items()
        )


class SharedFiles(Files):
    """Files that several scenarios may lay out with the same content."""

    def _write(self, path: str, data: bytes) -> None:
        with suppress(FileExistsError):
            super()._write(path, data)

    def remove(self, path: str, keep: tuple[str, ...]) -> None:
        """Remove a file, and the folders that it leaves empty, up to those in `keep`."""
        self._remove(path)
        with suppress(OSError):
            while (path := os.path.dirname(path)) not in keep:
                os.rmdir(path)


class Bookings:
    """Admits scenarios in the order they came, at most `capacity` at once."""

    def __init__(self, root: str, capacity: int, sole_ids: tuple[str, ...] = (), one_socket: bool = False) -> None:
        """`sole_ids` are ids of messages that only one scenario at a time may name. `one_socket` serves all chats."""
        self.capacity = capacity
        self._sole_ids = sole_ids
        self._one_socket = one_socket
        self._files = SharedFiles(root)
        self._changed = threading.Condition()
        self._waiting: list[Claim] = []
        self._playing: set[Claim] = set()
        self._closed = False

    @contextmanager
    def booked(self, scenario_world: ScenarioWorld) -> Iterator[None]:
        claim = Claim(scenario_world, self._sole_ids, self._one_socket)
        try:
            with self._changed:
                claim.waits_for = {other for other in (*self._playing, *self._waiting) if claim.clashes_with(other)}
                self._waiting.append(claim)
                self._admit()
                self._changed.wait_for(lambda: claim in self._playing or self._closed)
            yield
        finally:
            self._leave(claim)

    def lay(self, scenario_world: ScenarioWorld, turn: int) -> None:
        """Put the files of a booked scenario in the state that `turn` starts from."""
        with self._changed:
            if self._closed:
                raise SetupError("the target has been stopped")
            if turn == 0:
                self._clear(scenario_world)
            self._files.lay(scenario_world, turn)

    def _clear(self, scenario_world: ScenarioWorld) -> None:
        shared = {path for claim in self._playing if claim.scenario_world is not scenario_world for path in claim.files}
        placeholders = scenario_world.placeholders
        for path in set(scenario_world.resources.paths.values()) - shared:
            self._files.remove(
                path, keep=(placeholders.workspace, placeholders.home, placeholders.outside, placeholders.root)
            )

    def _leave(self, claim: Claim) -> None:
        with self._changed:
            if claim in self._waiting:
                self._waiting.remove(claim)
            elif claim in self._playing:
                self._playing.remove(claim)
                self._clear(claim.scenario_world)
            for other in self._waiting:
                other.waits_for.discard(claim)
            self._admit()

    def _admit(self) -> None:
        free = [claim for claim in self._waiting if not claim.waits_for]
        for claim in free[: max(0, self.capacity - len(self._playing))]:
            self._waiting.remove(claim)
            self._playing.add(claim)
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
