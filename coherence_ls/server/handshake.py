"""Answer `initialize` at once. Importing lsprotocol takes most of a second, for which an editor would wait."""

import io
import json
import os
import sys
from contextlib import suppress
from importlib.metadata import version
from typing import Any, BinaryIO

from coherence_ls.paths import NAME

FIX_COMMAND = "coherence-ls.fix"
DISMISS_COMMAND = "coherence-ls.dismiss"
CAPABILITIES = {
    # Full sync: pygls splits lines at more characters than editors do, which corrupts its incremental copy.
    "textDocumentSync": {"openClose": True, "change": 1, "save": True},
    "hoverProvider": True,
    "codeActionProvider": {"codeActionKinds": ["quickfix", "refactor.rewrite"]},
    "executeCommandProvider": {"commands": [FIX_COMMAND, DISMISS_COMMAND]},
    "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
}


def claim_stdout() -> BinaryIO:
    """The real standard output. Whatever a library prints after this, from Python or C, goes to standard error."""
    stream = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return stream


class Replay:
    """A stream that first gives again what was already read from it."""

    def __init__(self, read: bytes, rest: BinaryIO) -> None:
        self._read, self._rest = io.BytesIO(read), rest

    def readline(self) -> bytes:
        return self._read.readline() or self._rest.readline()

    def read(self, size: int) -> bytes:
        return self._read.read(size) or self._rest.read(size)


def _result(params: dict[str, Any]) -> dict[str, Any]:
    offered = (params["capabilities"].get("general") or {}).get("positionEncodings") or []
    encoding = next((name for name in offered if name in ("utf-8", "utf-16", "utf-32")), "utf-16")  # as pygls chooses
    capabilities = {"positionEncoding": encoding, **CAPABILITIES}
    return {"capabilities": capabilities, "serverInfo": {"name": NAME, "version": version(NAME)}}


def greet(source: BinaryIO, output: BinaryIO) -> tuple[Replay, int | str | None]:
    """The whole input, for pygls, and the id of the request that was answered. Anything odd is left to pygls."""
    read, length, answered = b"", 0, None
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        for line in iter(source.readline, b""):
            read += line
            if not line.strip():
                break
            length = int(line.split(b":")[1]) if line.startswith(b"Content-Length:") else length
        read += (body := source.read(length))
        request = json.loads(body)
        if request["method"] == "initialize":
            reply = json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": _result(request["params"])}).encode()
            output.write(b"Content-Length: %d\r\n\r\n%s" % (len(reply), reply))
            output.flush()
            answered = request["id"]
    return Replay(read, source), answered


def serve() -> None:
    output = claim_stdout()
    source, answered = greet(sys.stdin.buffer, output)
    from coherence_ls.server.main import run

    run(source, output, answered)
