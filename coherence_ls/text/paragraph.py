"""A paragraph: its sentences, and which of them are free to move."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from threading import Lock

from cachetools import LRUCache, cached

from coherence_ls.text import limits
from coherence_ls.text.blocks import Block, Kind, Role
from coherence_ls.text.sentences import sentence_spans
from coherence_ls.text.words import Word, words

REMEMBERED_WORDS = 50_000
_FINISHED = re.compile(r"""[.!?。！？]["')\]]*$""")
_BRACKET = re.compile(r"""(?P<open>[(\[«]|(?<![^\s(\[—])["'](?=\S))|(?P<close>[)\]»"]|(?<=\S)'(?!\w))""")
_OPENER = {")": "(", "]": "[", "»": "«", '"': '"', "'": "'"}


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    text: str
    """The prose that the models read."""
    first_word: int
    """Its words run from here to the next sentence's, so they take in any comment after it."""


@dataclass(frozen=True)
class Freedom:
    """How a paragraph's sentences may be rearranged."""

    groups: tuple[tuple[int, ...], ...]
    """Runs of sentences that move as one."""
    pin_first: bool
    pin_last: bool


@dataclass(frozen=True)
class Paragraph:
    block: Block
    words: list[Word]
    sentences: tuple[Sentence, ...]
    section: int
    follows_paragraph: bool
    """Whether only blank lines part it from a top-level paragraph before it."""
    switched_off: bool

    @property
    def kind(self) -> Kind:
        return self.block.kind

    @property
    def start(self) -> int:
        return self.sentences[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(sentence.text for sentence in self.sentences)

    @property
    def unfinished(self) -> bool:
        """Whether the last sentence breaks off: it has neither a full stop nor a colon."""
        return not (_FINISHED.search(self.texts[-1]) or self.texts[-1].endswith(":"))

    @property
    def labelled(self) -> bool:
        """Whether the first sentence is a heading run into the paragraph, as in `**Limits.** The file…`."""
        own = self.words_of(0)
        return len(own) <= 8 and own[0].roles[:1] == (Role.OPEN,) and own[-1].roles[-1:] == (Role.CLOSE,)

    def words_of(self, index: int) -> list[Word]:
        stop = self.sentences[index + 1].first_word if index + 1 < len(self.sentences) else None
        return self.words[self.sentences[index].first_word : stop]

    def opening(self, index: int, phrase: str) -> tuple[int, int] | None:
        """Where the source spells out `phrase`, which opens sentence `index`."""
        own = [word for word in self.words_of(index) if word.prose][: len(phrase.split())]
        base = self.block.start
        pattern = re.compile(r"\s+".join(map(re.escape, phrase.split())))
        found = pattern.search(self.block.text, own[0].start - base, own[-1].end - base)
        return (base + found.start(), base + found.end()) if found else None

    @cached_property
    def freedom(self) -> Freedom:
        count = len(self.sentences)
        bonds = list(self._bonds())
        joined = {index for first, last in bonds for index in range(first + 1, last + 1)}
        starts = [index for index in range(count) if index == 0 or index not in joined]
        # A first sentence in lower case carries on from a formula or a list above.
        lower = self.texts[0].split()[0].islower() and not self.words_of(0)[0].roles
        carries_on = lower and any(text[0].isupper() for text in self.texts)
        return Freedom(
            tuple(tuple(range(*span)) for span in pairwise([*starts, count])),
            pin_first=0 in joined or self.labelled or carries_on,
            pin_last=count in joined or not _FINISHED.search(self.texts[-1]),
        )

    def _bonds(self) -> Iterator[tuple[int, int]]:
        """First and last sentence of each piece of markup, quotation or bracket.

        An end that lies outside the paragraph counts as the sentence before the first, or after the last.
        """
        markup: list[int] = []
        brackets: dict[str, list[int]] = {opener: [] for opener in _OPENER.values()}
        for index, text in enumerate(self.texts):
            for role in (role for word in self.words_of(index) for role in word.roles):
                if role is Role.OPEN:
                    markup.append(index)
                elif role is Role.CLOSE:
                    yield markup.pop() if markup else -1, index
            for found in _BRACKET.finditer(text):
                if found["open"]:
                    brackets[found[0]].append(index)
                elif waiting := brackets[_OPENER[found[0]]]:
                    yield waiting.pop(), index
        for index in (*markup[:1], *(index for opener in "\"'(" for index in brackets[opener][:1])):
            yield index, len(self.texts)


def split(block: Block, line: int) -> tuple[list[Word], tuple[Sentence, ...]]:
    """The words and sentences of a prose block that starts on `line`."""
    found, sentences = _split(replace(block, start=0))
    limits.check_sentences([sentence.text for sentence in sentences], line)
    at = block.start
    return (
        [Word(w.start + at, w.end + at, w.prose, w.fixed_gap, w.roles, w.joins) for w in found],
        tuple(Sentence(s.start + at, s.end + at, s.text, s.first_word) for s in sentences),
    )


# An edit leaves most blocks as they were, but for their place.
@cached(LRUCache(REMEMBERED_WORDS, getsizeof=lambda result: 1 + len(result[0])), lock=Lock())
def _split(block: Block) -> tuple[list[Word], tuple[Sentence, ...]]:
    found = words(block)
    parts: list[str] = []
    spoken: list[int] = []  # the words that have prose
    offsets: list[int] = []  # and where it starts
    length = 0
    for index, word in enumerate(found):
        if word.prose:
            gap = " " if parts and not word.joins else ""
            spoken.append(index)
            offsets.append(length + len(gap))
            parts.append(gap + word.prose)
            length += len(parts[-1])
    prose = "".join(parts)
    if not any(map(str.isalpha, prose)):
        return found, ()

    # A break counts only between two words of the source.
    starts = {offset: at for at, offset in enumerate(offsets)}
    cuts = [starts[start] for start, _ in sentence_spans(prose) if start in starts]
    sentences: list[Sentence] = []
    for first, stop in pairwise([*cuts, len(spoken)]):
        silent = range(spoken[first - 1] + 1 if first else 0, spoken[first])
        head = next((at for at in silent if _opens(found[at])), spoken[first])
        text = "".join(parts[first:stop]).strip()
        sentences.append(Sentence(found[head].start, found[spoken[stop - 1]].end, text, head))
    return found, tuple(sentences)


def _opens(word: Word) -> bool:
    return word.roles.count(Role.OPEN) > word.roles.count(Role.CLOSE)
