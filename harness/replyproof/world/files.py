"""A scenario's files, in real temporary folders."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from replyproof.world.scenario_world import ScenarioWorld


class Files:
    def __init__(self, root: str) -> None:
        self.root = root

    @contextmanager
    def visible(self) -> Iterator[None]:
        """Code in this process sees the files for as long as this lasts."""
        yield

    def lay(self, scenario_world: ScenarioWorld, turn: int = 0) -> None:
        """Create the files that `turn` adds or changes."""
        resources = scenario_world.resources
        if turn == 0:
            scenario = scenario_world.scenario
            cwd = [resources.absolute(folder) for folder in (scenario.cwd, scenario.session_cwd) if folder]
            for folder in {
                scenario_world.placeholders.workspace,
                scenario_world.placeholders.outside,
                *resources.readable,
                *cwd,
            }:
                self._make_folder(folder)
        for key, content in scenario_world.scenario.turn_specs[turn].files.items():
            path = resources.paths[key]
            if turn and os.path.lexists(path):
                os.unlink(path)
            if content.link is None:
                self._write(path, scenario_world.assets[turn][key].data)
            else:
                self._make_folder(os.path.dirname(path))
                os.symlink(resources.link_target(key, content.link), path)

    def is_intact(self, scenario_world: ScenarioWorld) -> bool:
        """Whether another play may reuse what is there."""
        paths = scenario_world.resources.paths.values()
        return not scenario_world.scenario.changes_files and all(map(os.path.lexists, paths))

    def clear(self, scenario_world: ScenarioWorld) -> None:
        for folder in (scenario_world.placeholders.workspace, scenario_world.placeholders.outside):
            self._remove(folder)
        for path in scenario_world.resources.paths.values():
            # The rest of the home folder stays: a target may keep its own state there.
            top = path.removeprefix(f"{scenario_world.placeholders.home}/").partition("/")[0]
            if top not in ("", "workspace"):
                self._remove(f"{scenario_world.placeholders.home}/{top}")

    def _make_folder(self, path: str) -> None:
        os.makedirs(path, exist_ok=True)

    def _write(self, path: str, data: bytes) -> None:
        self._make_folder(os.path.dirname(path))
        with open(path, "xb") as file:
            file.write(data)

    def _remove(self, path: str) -> None:
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path)
        elif os.path.lexists(path):
            os.unlink(path)


def folds_case() -> bool:
    """Whether the disk of the temporary folders takes `A` and `a` for one name, as macOS's does by default."""
    with tempfile.NamedTemporaryFile(suffix="a") as file:
        return os.path.exists(f"{file.name[:-1]}A")


@contextmanager
def real_files() -> Iterator[Files]:
    with tempfile.TemporaryDirectory(prefix="replyproof-") as root:
        yield Files(os.path.realpath(root))
