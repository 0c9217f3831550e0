"""What a format's reader returns: blocks of the source, and the markup inside those that hold prose."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from coherence_ls.text import limits
from coherence_ls.text.lines import Lines

NEUTRAL = "X"
"""What the models read in place of code, maths and addresses."""

_EMBEDDED_FILE = re.compile(r";base64,[\w+/=]+")


class Role(Enum):
    WORD = auto()
    """Read as its `text`, which may be nothing."""
    OPEN = auto()
    CLOSE = auto()
    """The two ends of emphasis, a link or a group. What lies between them moves as one."""
    COMMENT = auto()
    LINE_COMMENT = auto()
    """A comment that runs to the end of its line."""
    DISPLAY = auto()
    """A formula set on its own line: a word if the sentence goes on after it, and otherwise the paragraph's end."""
    BREAK = auto()
    """A line break that the author asked for."""


class Mark(NamedTuple):
    """Markup at `start:end` of its block's text. A mark is never split across lines."""

    start: int
    end: int
    role: Role
    text: str = ""


class Kind(Enum):
    PARAGRAPH = auto()
    """Prose at the top level."""
    NESTED = auto()
    """Prose in a bullet, a note, a footnote or the like."""
    STEP = auto()
    QUOTATION = auto()
    HEADING = auto()
    COMMENT = auto()
    OTHER = auto()

    @property
    def is_prose(self) -> bool:
        return self in (Kind.PARAGRAPH, Kind.NESTED, Kind.STEP, Kind.QUOTATION)


@dataclass(frozen=True)
class Block:
    kind: Kind
    start: int
    text: str = ""
    """The source from `start`, character for character, with line prefixes such as `>` turned to spaces."""
    marks: tuple[Mark, ...] = ()
    depth: int = 0


def kind_inside(*, quotation: bool, step: bool, nested: bool) -> Kind:
    return Kind.QUOTATION if quotation else Kind.STEP if step else Kind.NESTED if nested else Kind.PARAGRAPH


def check_length(text: str, line: int) -> None:
    """Refuse a paragraph past the limit before its markup is parsed. An embedded image does not count."""
    if len(text) > limits.WORD_CHARACTERS:
        limits.check_paragraph(_EMBEDDED_FILE.sub("", text), line)


def unprefixed(lines: Lines, first: int, content: list[str]) -> tuple[int, str]:
    """Start and text of a block, given its lines as a parser reports them: without what stands before each."""
    start, parts = 0, []
    for index, wanted in enumerate(content, first):
        line = lines[index]
        prefix = max(0, len(line.rstrip()) - len(wanted.strip()))
        if index == first:
            start = lines.starts[index] + prefix
        else:
            parts += [lines.source[lines.ends[index - 1] : lines.starts[index]], " " * prefix]
        parts.append(line[prefix:])
    text = "".join(parts).rstrip()
    check_length(text, first + 1)
    return start, text
