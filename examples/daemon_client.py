"""A client of `shaderc-watch daemon`, with nothing but the standard library.

As a program it prints the size of each module of a project, and again whenever one changes:

    python3 examples/daemon_client.py assets
"""

from __future__ import annotations

import base64
import json
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

Json = dict[str, Any]


class DaemonError(Exception):
    """The daemon refused a request. A shader with errors is a result, and not this."""


class Client:
    """Makes one request at a time, and keeps the notifications that come meanwhile."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader = reader
        self._writer = writer
        self._last_id = 0
        self._notifications: deque[Json] = deque()

    def call(self, method: str, **params: object) -> Json:
        """Sends a request, and waits for its result."""
        self._last_id += 1
        request = {"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": params}
        self._writer.write(json.dumps(request).encode() + b"\n")
        self._writer.flush()
        while "method" in (message := self._read()):
            self._notifications.append(message)
        if "error" in message:
            raise DaemonError(message["error"]["message"])
        result: Json = message["result"]
        return result

    def notifications(self) -> Iterator[Json]:
        """Waits for each notification in turn."""
        while True:
            yield self._notifications.popleft() if self._notifications else self._read()

    def _read(self) -> Json:
        line = self._reader.readline()
        if not line:
            raise ConnectionError("the daemon has gone")
        message: Json = json.loads(line)
        return message


@contextmanager
def start(program: str = "shaderc-watch") -> Iterator[Client]:
    """Starts a daemon for this client alone."""
    pipe = subprocess.PIPE
    with subprocess.Popen([program, "daemon"], stdin=pipe, stdout=pipe) as daemon:
        assert daemon.stdout and daemon.stdin
        yield Client(daemon.stdout, daemon.stdin)


@contextmanager
def connect(path: str) -> Iterator[Client]:
    """Joins a running `shaderc-watch daemon --socket PATH`."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(path)
        with connection.makefile("rb") as reader, connection.makefile("wb") as writer:
            yield Client(reader, writer)


def follow(client: Client, project: str) -> Iterator[dict[str, bytes]]:
    """Yields all of a project's modules by key, and then those that each save changes."""
    client.call("subscribe", project=project)
    for notification in client.notifications():
        update = notification["params"]
        for diagnostic in update["diagnostics"]:
            print(f"{diagnostic['severity']}: {diagnostic['message']}", file=sys.stderr)
        modules = {}
        for key in update["changed"]:
            # A later save may have broken it already, which the next update will say.
            if module := client.call("compile", project=project, key=key)["module"]:
                modules[key] = base64.b64decode(module)
        yield modules


def main() -> None:
    with start() as client:
        for modules in follow(client, sys.argv[1] if len(sys.argv) > 1 else "."):
            for key, module in modules.items():
                print(f"{key}: {len(module)} bytes", flush=True)


if __name__ == "__main__":
    main()
