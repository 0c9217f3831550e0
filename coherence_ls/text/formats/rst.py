"""reStructuredText, through docutils, with the directives and roles of Sphinx."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

from coherence_ls.text import limits
from coherence_ls.text.blocks import NEUTRAL, Block, Kind, Mark, Role, check_length, kind_inside, unprefixed
from coherence_ls.text.lines import Lines

# Directives whose body is prose. In the first group it may start on the directive's own line.
_ADMONITIONS = frozenset("attention caution danger error hint important note seealso tip todo warning".split())
_PROSE_BODY = frozenset(
    "admonition attribute class classmethod compound container data decorator deprecated describe dropdown envvar "
    "exception function glossary macro member method module only option property sidebar staticmethod tab tab-item "
    "tab-set tabs topic type var versionadded versionchanged versionremoved".split()
)
_DIRECTIVE = re.compile(r"(\s*(?:(?:[-*+]|\w+[.)]) +)?)\.\. +(?:\|[^|]+\| +)?(?:[\w-]+:)*([\w.+-]+) ?::(?= |$)")
_OPTION = re.compile(r"\s+:[\w -]+:(?: |$)")
_ODD_SPACE = re.compile(r"[\0\v\f\x1c-\x1e\x85\u2028\u2029]|(?<=\S)\t+")
_TITLED = re.compile(r"((?::[\w:.+-]+:)?`)([^`]+?)\s+<[^`<>]+>`_{0,2}")
_WORDS_IN_BACKQUOTES = re.compile(r"((?::(?:term|dfn|guilabel|menuselection):`)|`(?=[^`]+`_))([^`<]+)`_{0,2}")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_CONTAINERS = (
    nodes.section, nodes.bullet_list, nodes.enumerated_list, nodes.list_item, nodes.block_quote, nodes.note,
    nodes.definition_list, nodes.definition_list_item, nodes.definition, nodes.footnote, nodes.field_list, nodes.field,
    nodes.field_body, nodes.option_list, nodes.option_list_item, nodes.description,
)  # fmt: skip


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = limits.FILE_BYTES
    return settings


def _tamed(lines: Lines) -> list[str]:
    """The lines with each directive made a note or a comment, so that docutils needs no extension and runs nothing."""
    tamed: list[str] = []
    header, keeps_text = False, False
    for number in range(len(lines)):
        line = _ODD_SPACE.sub(lambda found: " " * len(found[0]), lines[number]).rstrip()
        check_length(line, number + 1)
        if found := _DIRECTIVE.match(line):
            name, indent = found[2].lower(), found[1]
            header = name in _ADMONITIONS or name in _PROSE_BODY
            keeps_text = name in _ADMONITIONS or name.startswith(("version", "deprecated"))
            text = line[found.end() :] if name in _ADMONITIONS else ""
            line = f"{indent}.. note::{text}" if header else f"{indent}.. directive"
        elif header and line[:1].isspace() and (not keeps_text or _OPTION.match(line)):
            line = ""  # an option, or a second signature
        else:
            header = False
        tamed.append(line)
    return tamed


def _inline(node: nodes.Element, start: int) -> Iterator[Mark]:
    raw = node.rawsource
    end = start + len(raw)
    if isinstance(node, nodes.emphasis | nodes.strong) and raw.startswith("*"):
        width = 2 if isinstance(node, nodes.strong) else 1
        yield from (Mark(start, start + width, Role.OPEN), Mark(end - width, end, Role.CLOSE))
    elif found := _TITLED.fullmatch(raw) or _WORDS_IN_BACKQUOTES.fullmatch(raw):
        yield from (Mark(start, start + found.end(1), Role.OPEN), Mark(start + found.end(2), end, Role.CLOSE))
    elif isinstance(node, nodes.footnote_reference | nodes.citation_reference):
        yield Mark(start, end, Role.WORD)
    elif isinstance(node, nodes.reference) and raw.endswith("_"):
        yield Mark(start, end, Role.WORD, raw.rstrip("_").strip("|"))
    elif not raw.strip("*`|_"):
        yield Mark(start, end, Role.OPEN)  # half-typed markup, which a later sentence could close
    else:
        yield Mark(start, end, Role.WORD, NEUTRAL)


def _marks(paragraph: nodes.paragraph) -> Iterator[Mark]:
    """Marks at offsets of the paragraph's raw source."""
    raw, at = paragraph.rawsource, 0
    for child in paragraph.children:
        if isinstance(child, nodes.Text):
            at += len(child)  # docutils keeps a placeholder for each backslash, so lengths agree
        elif isinstance(child, nodes.Element) and child.rawsource and raw.startswith(child.rawsource, at):
            yield from _inline(child, at)
            at += len(child.rawsource)
        elif not isinstance(child, nodes.target):  # a link's target has no text of its own
            at += len(child.astext())
    yield from (Mark(*found.span(), Role.WORD, found[1].strip()) for found in _ESCAPE.finditer(raw))
    if raw.endswith("::"):
        yield Mark(len(raw) - 2, len(raw), Role.WORD, ":")


class _Walk:
    def __init__(self, source: str) -> None:
        self.lines = Lines(source)
        self.tamed = _tamed(self.lines)
        self.next_line = 0

    def _find(self, content: list[str], hint: int | None) -> int | None:
        """The first line of `content`. Inside a directive or a field, the line that docutils gives may be a few off."""
        near = max(self.next_line, (hint or 1) - 3)
        for first in range(near, min(near + 50, len(self.tamed) - len(content) + 1)):
            if all(self.tamed[at].endswith(line.strip()) for at, line in enumerate(content, first)):
                return first
        return None

    def _paragraph(self, node: nodes.paragraph, inside: list[nodes.Element]) -> Block:
        content = node.rawsource.split("\n")
        first = self._find(content, node.line) if node.rawsource else None
        if first is None:
            return Block(Kind.OTHER, 0, depth=len(inside))
        self.next_line = first + len(content)
        start, text = unprefixed(self.lines, first, content)
        raw_starts = list(accumulate((len(line) + 1 for line in content), initial=0))

        def moved(offset: int) -> int:
            index = bisect_right(raw_starts, offset) - 1
            line_end = self.lines.starts[first + index] + len(self.lines[first + index].rstrip())
            return line_end - (raw_starts[index + 1] - 1 - offset) - start

        kind = kind_inside(
            quotation=bool(inside) and isinstance(inside[-1], nodes.block_quote),
            step=any(isinstance(parent, nodes.enumerated_list) for parent in inside),
            nested=bool(inside),
        )
        marks = tuple(mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in _marks(node))
        return Block(kind, start, text, marks, len(inside))

    def blocks(self, parent: nodes.Element, inside: list[nodes.Element]) -> Iterator[Block]:
        if len(inside) > 2 * limits.NESTING:
            raise limits.too_deep()
        for node in parent.children:
            if isinstance(node, nodes.paragraph):
                yield self._paragraph(node, inside)
            elif isinstance(node, nodes.comment):
                yield Block(Kind.COMMENT, 0, node.astext(), depth=len(inside))
            elif isinstance(node, nodes.title):
                yield Block(Kind.HEADING, 0)
            elif not isinstance(node, nodes.system_message):
                yield Block(Kind.OTHER, 0, depth=len(inside))
                if isinstance(node, _CONTAINERS):
                    yield from self.blocks(node, inside if isinstance(node, nodes.section) else [*inside, node])


def read(source: str) -> Iterator[Block]:
    walk, tree = _Walk(source), utils.new_document("", _settings())
    Parser().parse("\n".join(walk.tamed), tree)
    return walk.blocks(tree, [])
