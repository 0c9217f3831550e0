"""One progress report in the editor, for as long as the worker says that it is busy."""

import asyncio
import uuid
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from coherence_ls.paths import NAME
from coherence_ls.server.messages import Status

REPORT_EVERY = 0.2


class Progress:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._status = Status(None)
        self._task: asyncio.Task[None] | None = None

    def update(self, status: Status) -> None:
        self._status = status
        window = self._server.client_capabilities.window
        if status.message and window and window.work_done_progress and (self._task is None or self._task.done()):
            self._task = asyncio.create_task(self._show(status))

    async def _show(self, shown: Status) -> None:
        token, progress = str(uuid.uuid4()), self._server.work_done_progress
        with suppress(JsonRpcException):  # the client may refuse
            await progress.create_async(token)
            progress.begin(token, types.WorkDoneProgressBegin(title=NAME, message=shown.message, percentage=0))
            while (status := self._status).message:
                if status != shown:
                    percentage = None if status.share is None else int(100 * status.share)
                    progress.report(token, types.WorkDoneProgressReport(message=status.message, percentage=percentage))
                    shown = status
                await asyncio.sleep(REPORT_EVERY)
            progress.end(token, types.WorkDoneProgressEnd())
