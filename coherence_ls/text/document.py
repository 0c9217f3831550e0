"""Parse a document of any format into paragraphs."""

import re
from dataclasses import dataclass, replace

from coherence_ls.text import limits
from coherence_ls.text.blocks import Block, Kind, Role
from coherence_ls.text.formats import reader
from coherence_ls.text.lines import Lines
from coherence_ls.text.paragraph import Paragraph, split
from coherence_ls.text.words import around_displays

BOM = "\ufeff"
_SWITCH = re.compile(r"\bcoherence(?:-ls)?:\s*(off|on|skip)\b")


@dataclass(frozen=True)
class Document:
    source: str
    format: str
    lines: Lines
    paragraphs: list[Paragraph]
    outline: list[tuple[Kind, int]]
    """Kind and depth of every block, prose or not."""


def _comments(block: Block) -> list[str]:
    if block.kind is Kind.COMMENT:
        return [block.text]
    return [block.text[m.start : m.end] for m in block.marks if m.role in (Role.COMMENT, Role.LINE_COMMENT)]


def parse(source: str, format: str) -> Document:
    """Raises `InputError` if the document is past a limit."""
    if len(source) > limits.FILE_BYTES:
        raise limits.too_large()
    shift = len(BOM) if source.startswith(BOM) else 0
    try:
        blocks = [replace(block, start=block.start + shift) for block in reader(format)(source[shift:])]
    except RecursionError:
        raise limits.too_deep() from None

    lines = Lines(source)
    paragraphs: list[Paragraph] = []
    section, off, skip = 0, False, False
    for block in blocks:
        section += block.kind is Kind.HEADING
        switches = [found[1] for comment in _comments(block) for found in _SWITCH.finditer(comment)]
        # A paragraph is left alone if checking is off for any part of it.
        skip = skip or "skip" in switches
        silent = off or "off" in switches or skip
        off = next((switch == "off" for switch in reversed(switches) if switch != "skip"), off)
        for part in around_displays(block) if block.kind.is_prose else ():
            words, sentences = split(part, lines.index(part.start) + 1)
            if not sentences:
                continue
            before = paragraphs[-1] if paragraphs else None
            follows = bool(
                before
                and before.kind is part.kind is Kind.PARAGRAPH
                and source[before.end : sentences[0].start].isspace()
            )
            paragraphs.append(Paragraph(part, words, sentences, section, follows, silent))
            skip = False
    return Document(source, format, lines, paragraphs, [(block.kind, block.depth) for block in blocks])
