"""Lines as editors count them: only LF, CRLF and CR end one."""

import re
from bisect import bisect_right
from dataclasses import dataclass

NEWLINE = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, order=True)
class Position:
    offset: int
    """Code points from 0."""
    line: int
    column: int
    """Lines and columns count from 1, columns in code points."""


class Lines:
    def __init__(self, source: str) -> None:
        self.source = source
        breaks = [found.span() for found in NEWLINE.finditer(source)]
        self.starts = [0, *(end for _, end in breaks)]
        self.ends = [*(start for start, _ in breaks), len(source)]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> str:
        return self.source[self.starts[index] : self.ends[index]]

    def index(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def position(self, offset: int) -> Position:
        index = self.index(offset)
        return Position(offset, index + 1, offset - self.starts[index] + 1)
