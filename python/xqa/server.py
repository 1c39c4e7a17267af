"""One `xqa serve` process, and the exceptions for its replies."""

import contextlib
import json
import os
import shutil
import subprocess
import sysconfig
from collections.abc import Sequence
from typing import Any

PROTOCOL = 1


class Error(Exception):
    """xqa could not do what was asked. The text is its message."""


class BadInput(Error, ValueError):
    """A command, a selector or a file is not valid."""


class Failed(Error, AssertionError):
    """The test did not hold."""


class Crashed(Failed):
    """A process of the desktop died of a fault."""


class Hung(Failed):
    """A program is not responding."""


KINDS = {"input": BadInput, "failed": Failed, "crashed": Crashed, "hung": Hung}


def binary() -> str:
    """The one that `XQA` names, or the one installed with this package, or the one in PATH."""
    own = shutil.which("xqa", path=sysconfig.get_path("scripts"))
    found = os.environ.get("XQA") or own or shutil.which("xqa")
    if not found:
        raise Error("the program xqa is not in PATH; set XQA to its path")
    return found


class Server:
    """It ends, with its desktop, when this process does."""

    def __init__(self, options: Sequence[str] = (), folder: os.PathLike[str] | None = None) -> None:
        command = [binary(), "serve", f"--protocol={PROTOCOL}", *options]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=folder)
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._receive()

    def _receive(self) -> Any:
        try:
            line = self._replies.readline()
            if not line:
                raise Error(f"xqa serve has ended, with status {self._process.wait()}")
        except BaseException:
            # A reply that came late would be taken for that of the next request.
            self.close()
            raise
        return json.loads(line)

    def exchange(self, op: str, **fields: object) -> Any:
        """Sends a request, and gives the whole reply."""
        if self._requests.closed:
            raise Error("this desktop has ended")
        with contextlib.suppress(BrokenPipeError):
            self._requests.write(json.dumps({"op": op, **fields}).encode() + b"\n")
            self._requests.flush()
        return self._receive()

    def ask(self, op: str, **fields: object) -> Any:
        """Sends a request, and gives its value or raises its error."""
        __tracebackhide__ = True
        reply = self.exchange(op, **fields)
        if not reply["ok"]:
            raise KINDS.get(reply["kind"], Error)(reply["message"])
        return reply["value"]

    def close(self) -> None:
        with contextlib.suppress(BrokenPipeError):
            self._requests.close()
        self._replies.close()
        self._process.wait()
