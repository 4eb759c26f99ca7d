"""Takes the library's source from the harness's package, so that it exists once."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

INSTALLED_AS = "replyproof/_protocol"


class IncludeSource(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An sdist has it already.
        if not Path(self.root, INSTALLED_AS, "__init__.py").exists():
            build_data["force_include"]["../harness/replyproof/protocol"] = INSTALLED_AS
