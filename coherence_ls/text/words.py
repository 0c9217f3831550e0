"""Cut a block into words: the smallest pieces of source that a rewrite moves or wraps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from coherence_ls.text.blocks import NEUTRAL, Block, Mark, Role
from coherence_ls.text.normalise import normalise

_RUN = re.compile(r"\S+")
_PLAIN_GAP = re.compile(r"[ \t]+|[ \t]*(?:\r\n?|\n)[ \t]*")
_ADDRESS = re.compile(r"""(?:https?://|www\.)\S*[^\s.,;:!?)\]>"']""")
_NOTE_NUMBER = re.compile(r"(?:(?<=[.,;:!?\"')])|^)(?:\[\d{1,3}\])+")
_SPACE_BEFORE_STOP = re.compile(r" (?=[.,;:!?)]+$)")
_COMMENTS = (Role.COMMENT, Role.LINE_COMMENT)


@dataclass(slots=True)
class Word:
    start: int
    end: int
    """Offsets in the document."""
    prose: str = ""
    fixed_gap: bool = False
    """Whether the gap before the word means something, so that wrapping must leave it."""
    roles: tuple[Role, ...] = field(default=())
    joins: bool = False
    """Whether its prose is punctuation that a citation kept from the word before."""


def _outermost(block: Block) -> list[Mark]:
    """The block's marks in order, without those that start inside another."""
    kept: list[Mark] = []
    for mark in sorted(block.marks, key=lambda mark: (mark.start, -mark.end)):
        if not kept or mark.start >= kept[-1].end:
            kept.append(mark)
    return kept


def _pieces(block: Block) -> Iterator[tuple[int, int, Role | None, str]]:
    """The block's marks, and the runs of text between them, in order."""
    at = 0
    for mark in [*_outermost(block), None]:
        for run in _RUN.finditer(block.text, at, mark.start if mark else len(block.text)):
            yield *run.span(), None, run[0]
        if mark:
            yield mark
            at = mark.end


def _read(raw: str) -> str:
    if raw.isascii() and raw.isalpha():
        return raw
    return _SPACE_BEFORE_STOP.sub("", normalise(_NOTE_NUMBER.sub("", _ADDRESS.sub(NEUTRAL, raw))))


def words(block: Block) -> list[Word]:
    found: list[Word] = []
    at = 0
    previous: Role | None = None
    for start, end, role, text in _pieces(block):
        if role is Role.BREAK:
            previous = role  # it becomes part of the gap, and makes that gap a fixed one
            continue
        if not found or start > at or role in _COMMENTS or previous in _COMMENTS:
            fixed = role in (*_COMMENTS, Role.DISPLAY) or previous in (Role.DISPLAY, Role.BREAK)
            fixed = fixed or not _PLAIN_GAP.fullmatch(block.text, at, start)
            found.append(Word(block.start + start, block.start + end, fixed_gap=fixed))
        word = found[-1]
        if text and word.roles == (Role.WORD,) and not word.prose.strip():
            word.joins = text[0] in ".,;:!?)"
        word.end, word.prose = block.start + end, word.prose + text
        if role:
            word.roles += (role,)
        at, previous = end, role
    for word in found:
        word.prose = _read(word.prose)
    return found


def around_displays(block: Block) -> Iterator[Block]:
    """The block, cut at each displayed formula after which the sentence does not go on."""
    marks, at = _outermost(block), 0

    def part(end: int) -> Block:
        inside = tuple(Mark(m.start - at, m.end - at, m.role, m.text) for m in marks if at <= m.start < end)
        return Block(block.kind, block.start + at, block.text[at:end], inside, block.depth)

    for mark in marks:
        if mark.role is Role.DISPLAY:
            following = block.text[mark.end : mark.end + 200].lstrip()[:1]
            if not (following.islower() or following in (",", ".")):
                yield part(mark.start)
                at = mark.end
    yield part(len(block.text)) if at else block
