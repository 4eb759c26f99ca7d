"""The `gateway` table of a target: how the product is configured, and how a model gets things done in it."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import Field, field_validator

from replyproof.inputs.validation import Model, Problem
from replyproof.scenario.model import Strings

Command = Annotated[tuple[str, ...], Field(min_length=1)]


class MessageTool(Model):
    name: str = Field(description="The tool with which a model sends a message to the current chat.")
    arguments: dict[str, Any] = Field({}, description="Given in every call.")
    text: str = Field(description="The argument for the text.")
    media: str | None = Field(None, description="The argument for a list of attachments.")
    media_key: str | None = Field(None, description="Set if each attachment is an object: its key for the reference.")
    one_attachment: bool = Field(False, description="Set if it tells the model that a call takes only one attachment.")
    reply_to: str | None = Field(None, description="The argument for the id of the message to reply to.")
    voice: str | None = Field(None, description="The boolean argument that asks for a voice note.")


class ReadTool(Model):
    name: str = Field(description="The tool with which a model reads a text file in the workspace.")
    path: str = Field("path", description="Its argument for the path.")


class Gateway(Model):
    files: dict[str, str] = Field({}, description="Path in the throw-away home to content, written before the start.")
    set_up: tuple[Command, ...] = Field((), description="Commands that must succeed before the first start.")
    start_errors: dict[str, str] = Field(
        {}, description="A regular expression for a line of its log that says that the start failed, to advice on it."
    )
    diagnose: Command | None = Field(None, description="A command that says more when it exits during the start.")
    message_tool: MessageTool | None = None
    read_tool: ReadTool | None = None
    media_tool: MessageTool | None = Field(
        None, description="A tool whose result is the text and URLs that it is given."
    )
    hooks: bool = Field(False, description="Set if a plugin in it calls hooks/reply and hooks/done under ${model_url}.")
    absolute_lines: bool = Field(False, description="Set if its MEDIA: lines take only absolute and ~/ paths.")
    readable: Strings = Field(("${workspace}",), description="With read-policy: the folders that it is confined to.")
    done_reactions: Strings = Field(
        (), description="Emoji that it puts on the user's message after its last send. They spare a barrier message."
    )
    settle: float = Field(0, ge=0, le=60, description="Seconds of quiet to wait for at the end of a turn.")

    @field_validator("files")
    @classmethod
    def _stay_in_the_home(cls, files: dict[str, str]) -> dict[str, str]:
        for name in files:
            path = PurePosixPath(name)
            if path.is_absolute() or ".." in path.parts or not path.parts or name.startswith(("~", "$")):
                raise Problem("give a path relative to the gateway's home, such as .mybot/config.json", name)
        return files

    @field_validator("start_errors")
    @classmethod
    def _are_patterns(cls, errors: dict[str, str]) -> dict[str, str]:
        for pattern in errors:
            try:
                re.compile(pattern)
            except re.error as error:
                raise Problem(f"{pattern!r} is no regular expression: {error}", pattern) from None
        return errors
