"""Split normalised prose into sentences, with Punkt and the parameters that `train.punkt` fitted."""

import json
import re
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from coherence_ls.paths import weights_dir
from coherence_ls.text.blocks import NEUTRAL

PUNKT_FORMAT = 1

# Punkt ends a sentence at any abbreviation that stands before a usual sentence opener. These never end one.
NEVER_FINAL = frozenset(
    "approx capt cf ch col dr e.g eq eqn eqs fig figs gen gov i.e lt mr mrs ms mt pp prof ref refs rep rev sen "
    "sgt st tab viz vol vs".split()
)
_LAST_WORD = re.compile(r"([A-Za-z.]+)\.$")
# A capital letter and a full stop are an initial, unless what follows is no surname or the letter stands for code.
_INITIAL = re.compile(r"(?<![\w'/+-])[A-Z]\.$")
_AFTER_LETTER = re.compile(
    r"(?<=\b[A-Z]\.) (?=(?:The|This|These|That|It|Its|They|We|You|If|In|For|When|Then|There|To|However|But|Each|Use)\b"
    rf"|[A{NEUTRAL}] [a-z])|(?<=\b{NEUTRAL}\.) (?=[A-Za-z])"
)


def punkt_file() -> Path:
    return weights_dir() / "punkt.json"


@cache
def _tokenizer() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer  # slow to import

    stored = json.loads(punkt_file().read_text(encoding="utf-8"))
    parameters = PunktParameters()
    parameters.abbrev_types = set(stored["abbreviations"])
    parameters.collocations = {tuple(pair) for pair in stored["collocations"]}
    parameters.sent_starters = set(stored["starters"])
    for flags, words in stored["orthography"].items():
        parameters.ortho_context.update(dict.fromkeys(words.split(), int(flags)))
    return PunktSentenceTokenizer(parameters)


def punkt_spans(prose: str) -> list[tuple[int, int]]:
    return list(_tokenizer().span_tokenize(prose))


PUNKT: ContextVar[Callable[[str], list[tuple[int, int]]]] = ContextVar("punkt", default=punkt_spans)
"""Where Punkt's answers come from. A caller may put a cache in front."""


def _continues(before: str, after: str) -> bool:
    """Whether a break that Punkt proposed is really inside a sentence."""
    word = _LAST_WORD.search(before[-12:])
    if word and word[1].lower() in NEVER_FINAL and not (word[1].isupper() or word[1] == "ms"):
        return True
    if _INITIAL.search(before[-3:]) or not any(map(str.isalpha, before)):
        return True
    return after[0].islower() and (not before.endswith(".") or before.endswith(".."))


def sentence_spans(prose: str) -> list[tuple[int, int]]:
    """Start and end of each sentence of one paragraph, whose words are separated by single spaces."""
    spans: list[tuple[int, int]] = []
    for start, end in PUNKT.get()(prose):
        if spans and (spans[-1][1] == start or _continues(prose[slice(*spans[-1])], prose[start:end])):
            first = spans.pop()[0]
        else:
            first = start
        for gap in _AFTER_LETTER.finditer(prose, max(first, start - 1), end):
            spans.append((first, gap.start()))
            first = gap.end()
        spans.append((first, end))
    return spans
