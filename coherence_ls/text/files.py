"""Read and write users' files without changing a byte that was not meant to change."""

import codecs
import os
import shutil
import stat
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from coherence_ls.errors import InputError
from coherence_ls.text import limits


@dataclass(frozen=True)
class Contents:
    text: str
    """Without any byte order mark, and with line ends as they are."""
    raw: bytes

    def encode(self, text: str) -> bytes:
        return text.encode("utf-8-sig" if self.raw.startswith(codecs.BOM_UTF8) else "utf-8")


def read_stream(stream: BinaryIO) -> Contents:
    raw = stream.read(limits.FILE_BYTES + 1)
    if len(raw) > limits.FILE_BYTES:
        raise limits.too_large()
    if b"\0" in raw:
        raise InputError("a binary file, or text that is not UTF-8 (UTF-16, say); save it as UTF-8")
    try:
        return Contents(raw.decode("utf-8-sig"), raw)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"not UTF-8 (line {line}); save it as UTF-8") from None


def read_file(path: Path) -> Contents:
    try:
        if path.stat().st_size > limits.FILE_BYTES:
            raise limits.too_large()
        with path.open("rb") as stream:
            return read_stream(stream)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None


def replace_file(path: Path, data: bytes, expected: bytes | None = None) -> None:
    """Replace a file whole or not at all, and only if it still holds `expected`. A symbolic link is followed."""
    target = path.resolve()
    try:
        old = target.stat() if target.exists() else None
        if old and not (old.st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
            raise InputError("read-only; not changed")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".coherence-ls-") as folder:
            with (draft := Path(folder, target.name)).open("wb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            if old:
                shutil.copymode(target, draft)
                if hasattr(os, "geteuid") and os.geteuid() == 0:
                    os.chown(draft, old.st_uid, old.st_gid)
            if expected is not None and target.read_bytes() != expected:
                raise InputError("changed by something else since it was read; not changed")
            draft.replace(target)
    except OSError as error:
        raise InputError(f"{error.strerror or error}; not changed") from None
