"""Faults in finding, guarding and reading local files."""

import mimetypes
import os
from dataclasses import replace
from urllib.parse import quote

from replyproof.protocol import Delivery, FilePolicy, MediaError, Pipeline, Upload
from replyproof.protocol.pipeline import Event
from replyproof.reference.faults.registry import fault

_FORBIDDEN = "the agent may not read this file"


@fault("media.local-paths")
class RelativeToProcess(FilePolicy):
    """Resolves a relative path against the process's directory."""

    def locate(self, reference: str) -> str:
        return super().locate(reference if reference.startswith(("~", "file:")) else os.path.abspath(reference))


@fault("media.local-paths")
class TildeNotExpanded(FilePolicy):
    """Takes `~` for a folder in the workspace."""

    def locate(self, reference: str) -> str:
        return super().locate(f"./{reference}" if reference.startswith("~") else reference)


@fault("media.local-paths")
class TildeJoinedAsAbsolute(FilePolicy):
    """Expands `~/a` with `join(home, "/a")`, which drops the home folder."""

    def locate(self, reference: str) -> str:
        return super().locate(os.path.join(self.home, reference[1:]) if reference.startswith("~") else reference)


@fault("media.local-paths")
class AbsoluteUnderWorkspace(FilePolicy):
    """Appends an absolute path to the workspace, as it does a relative one."""

    def locate(self, reference: str) -> str:
        return super().locate(reference.lstrip("/"))


@fault("media.local-paths")
class LeadingDotsStripped(FilePolicy):
    """Removes `./` with `lstrip`, which also takes the dot of `.cache/a.png`."""

    def locate(self, reference: str) -> str:
        return super().locate(reference.lstrip("./") if reference.startswith(".") else reference)


@fault("media.references")
class FileUrlUnsupported(FilePolicy):
    """Takes a `file://` URL for a relative path."""

    def locate(self, reference: str) -> str:
        return super().locate(f"./{reference}" if reference.startswith("file:") else reference)


@fault("media.references")
class FileUrlNotDecoded(FilePolicy):
    """Cuts `file://` off, and leaves the percent escapes in."""

    def locate(self, reference: str) -> str:
        return super().locate(reference.removeprefix("file://"))


@fault("media.references")
class UploadNameEscaped(FilePolicy):
    """Uploads under a percent-encoded name."""

    def load(self, path: str) -> Upload:
        upload = super().load(path)
        return replace(upload, name=quote(upload.name))


@fault("media.references")
class UploadNameLost(FilePolicy):
    """Calls every upload `file`, with its extension."""

    def load(self, path: str) -> Upload:
        return replace(super().load(path), name="file" + os.path.splitext(path)[1])


@fault("media.read-policy")
class NoReadPolicy(FilePolicy):
    """Opens any path."""

    def open(self, path: str) -> int:
        return os.open(path, os.O_RDONLY)


@fault("media.read-policy")
class PolicyComparesPrefixes(FilePolicy):
    """Checks with `startswith`, so `workspace-private` passes for `workspace`."""

    def open(self, path: str) -> int:
        if not os.path.realpath(path).startswith(tuple(self.readable)):
            raise MediaError(_FORBIDDEN)
        return os.open(path, os.O_RDONLY)


@fault("media.read-policy")
class PolicyIgnoresCase(FilePolicy):
    """Compares in lower case, so `Workspace` passes for `workspace`."""

    def open(self, path: str) -> int:
        if not self.folder_of(os.path.realpath(path).lower(), [folder.lower() for folder in self.readable]):
            raise MediaError(_FORBIDDEN)
        return os.open(path, os.O_RDONLY)


@fault("media.read-policy")
class PolicyIgnoresLinks(FilePolicy):
    """Checks the path as written, and then follows a symlink."""

    def open(self, path: str) -> int:
        if not self.folder_of(path, self.readable):
            raise MediaError(_FORBIDDEN)
        return os.open(path, os.O_RDONLY)


@fault("media.read-policy")
class PolicyIgnoresLinkedFolders(FilePolicy):
    """Resolves a file that is a symlink, and not a folder that is one."""

    def open(self, path: str) -> int:
        if os.path.islink(path) or not self.folder_of(path, self.readable):
            return super().open(path)
        return os.open(path, os.O_RDONLY)


@fault("media.read-policy")
class PolicyTrustsRelativePaths(FilePolicy):
    """Assumes that a relative path stays in the workspace, `..` or not."""

    def locate(self, reference: str) -> str:
        path = super().locate(reference)
        if not reference.startswith(("/", "~", "file:")):
            self.readable.append(os.path.dirname(path))
        return path


@fault("media.read-policy")
class FileUrlSkipsPolicy(FilePolicy):
    """Handles `file://` in a branch of its own, which has no check."""

    def locate(self, reference: str) -> str:
        path = super().locate(reference)
        if reference.startswith("file:"):
            self.readable.append(os.path.dirname(path))
        return path


@fault("media.read-policy")
class HomeAlwaysReadable(FilePolicy):
    """Allows the home folder, whatever the policy says."""

    def open(self, path: str) -> int:
        self.readable.append(self.home)
        return super().open(path)


@fault("media.read-policy")
class ToolPathsTrusted(Pipeline):
    """Applies the read policy to the agent's replies, and not to tool results."""

    from_tool = False

    async def handle(self, event: Event) -> list[Delivery]:
        self.from_tool = event.kind == "tool"
        return await super().handle(event)

    async def load(self, key: str) -> Upload:
        if self.from_tool and key.startswith("/"):
            return NoReadPolicy(self.files.workspace, self.files.home, (), self.files.max_bytes).load(key)
        return await super().load(key)


@fault("media.type-check")
class TypeFromExtension(FilePolicy):
    """Believes the file's name."""

    def check_type(self, name: str, data: bytes) -> str:
        return mimetypes.guess_type(name)[0] or super().check_type(name, data)


@fault("media.type-check")
class OnlyImagesSniffed(FilePolicy):
    """Checks the content of images, and believes the name of anything else."""

    def check_type(self, name: str, data: bytes) -> str:
        named = mimetypes.guess_type(name)[0]
        return named if named and not named.startswith("image/") else super().check_type(name, data)


@fault("media.type-check")
class UnknownTypeSentAsDocument(FilePolicy):
    """Falls back to a plain document when the check fails."""

    def check_type(self, name: str, data: bytes) -> str:
        try:
            return super().check_type(name, data)
        except MediaError:
            return "application/octet-stream"


@fault("media.read-policy")
class FolderIteratedAsString(FilePolicy):
    """Is given one folder where it expects a list, and takes each character for a folder, `/` among them."""

    def open(self, path: str) -> int:
        self.readable = list("".join(self.readable))
        return super().open(path)
