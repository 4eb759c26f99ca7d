"""Libraries that use the network or the disk from C. They cannot see the mock world, so they get no verdict."""

import os
from contextlib import ExitStack
from errno import ECONNREFUSED
from functools import partial
from typing import Any

from replyproof.world.inprocess.captured_functions import Replacement
from replyproof.world.inprocess.patches import patch, when_imported
from replyproof.world.inprocess.target_threads import USE_REAL_FILES, TargetContext, network_context

_RPC_KINDS = [f"{sent}{answered}MultiCallable" for sent in ("Unary", "Stream") for answered in ("Unary", "Stream")]
# By module and class ("" is the module), the methods that start a request. Only the first is in every release.
_WAYS_OUT: dict[str, dict[str, tuple[str, ...]]] = {
    "pycares": {"Channel": ("getaddrinfo", "gethostbyname", "gethostbyaddr", "getnameinfo", "query", "search")},
    "pycurl": {"Curl": ("perform", "perform_rb", "perform_rs"), "CurlMulti": ("add_handle",)},
    "curl_cffi": {"Curl": ("perform",), "AsyncCurl": ("add_handle",)},
    "grpc._channel": {f"_{kind}": ("__call__", "with_call", "future") for kind in _RPC_KINDS},
    "grpc.aio._channel": dict.fromkeys(_RPC_KINDS, ("__call__",)),
    "psycopg": dict.fromkeys(("Connection", "AsyncConnection"), ("wait", "_get_connection_params")),
    "psycopg2": {"": ("_connect",)},
}


def stop_native_clients(stack: ExitStack) -> None:
    when_imported(stack, {name: partial(_stop_client, name) for name in _WAYS_OUT} | {"magic": _watch_magic})


def _stop_client(client: str, stack: ExitStack, module: Any) -> None:
    for kind, methods in _WAYS_OUT[client].items():
        owner: Any = getattr(module, kind) if kind else module
        for method in methods:
            if method == methods[0] or hasattr(owner, method):
                patch(stack, owner, method, _stopped(client.partition(".")[0], getattr(owner, method, None)))


def _stopped(client: str, real: Any) -> Any:
    def call(*args: Any, **keywords: Any) -> Any:
        if (context := network_context()) is None:
            return real(*args, **keywords)
        context.problem = (
            f"the adapter used {client}, which cannot see the mock network; "
            "stub it or give it a client written in Python for these tests, or make it a command target"
        )
        raise ConnectionRefusedError(ECONNREFUSED, context.problem)

    return call


def _watch_magic(stack: ExitStack, magic: Any) -> None:
    """libmagic answers "cannot open" for a file in memory, and a type check would take that for the type."""

    def watch(name: str) -> None:
        real = getattr(magic, name)

        def identify(context: TargetContext, cookie: Any, file: Any) -> Any:
            if context.in_memory and context.in_memory(os.path.abspath(file) if name == "magic_file" else file):
                context.problem = f"the adapter gave a file to libmagic, {USE_REAL_FILES}"
            return real(cookie, file)

        patch(stack, magic, name, Replacement(real, identify))

    for name in ("magic_file", "magic_descriptor"):
        if hasattr(magic, name):  # Another package has the same name.
            watch(name)
