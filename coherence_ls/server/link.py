"""The server's end of the worker process, which starts when it is first needed."""

import asyncio
import logging
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE

from coherence_ls.server import messages as m

log = logging.getLogger(__name__)


class WorkerLink:
    def __init__(self, receive: Callable[[m.FromWorker], None], died: Callable[[], None]) -> None:
        self._receive, self._died = receive, died
        self._task: asyncio.Task[None] | None = None
        self._outbox: asyncio.Queue[m.ToWorker] = asyncio.Queue()

    @property
    def running(self) -> bool:
        return self._task is not None

    def send(self, message: m.ToWorker) -> None:
        if self._task is None:
            self._outbox = asyncio.Queue()
            self._task = asyncio.create_task(self._run(self._outbox))
        self._outbox.put_nowait(message)

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None

    async def _run(self, outbox: asyncio.Queue[m.ToWorker]) -> None:
        # -P keeps the working folder, which is the user's project, off the import path.
        command = (sys.executable, "-P", "-m", "coherence_ls.server.worker")
        with suppress(OSError, asyncio.IncompleteReadError):
            process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)
            assert process.stdin and process.stdout
            writing = asyncio.create_task(_write(outbox, process.stdin))
            try:
                while True:
                    (size,) = m.HEADER.unpack(await process.stdout.readexactly(m.HEADER.size))
                    self._receive(pickle.loads(await process.stdout.readexactly(size)))
            finally:
                writing.cancel()
                with suppress(ProcessLookupError):
                    process.kill()
        log.warning("the worker stopped unasked")
        self._task = None
        self._died()


async def _write(outbox: asyncio.Queue[m.ToWorker], stream: asyncio.StreamWriter) -> None:
    with suppress(ConnectionError):  # the reader sees the same death
        while True:
            stream.write(m.frame(await outbox.get()))
            await stream.drain()
