"""Words that open a sentence and tie it to the one before: connectives and references."""

import re
from dataclasses import dataclass

# The first of each kind is the one that a fix writes.
CONNECTIVES = {
    "contrast": (
        "However", "Nevertheless", "Nonetheless", "In contrast", "By contrast", "On the other hand", "Conversely",
        "On the contrary", "Even so",
    ),
    "result": ("Therefore", "Thus", "As a result", "Consequently", "Hence", "Accordingly", "For this reason"),
    "addition": ("In addition", "Moreover", "Furthermore", "Additionally", "Also", "Similarly", "Likewise"),
    "example": ("For example", "For instance"),
}  # fmt: skip
KINDS = tuple(CONNECTIVES)
_KIND_OF = {words: kind for kind, members in CONNECTIVES.items() for words in members}
# The comma is required: without it, "However hard", "Thus far" and "In addition to" are other constructions.
_CONNECTIVE = re.compile(rf"({'|'.join(_KIND_OF)}), (?=\S)")

_REFERENCE = re.compile(r"(?:This|These|That|Those|They|Their|Such|It|Its|He|His|She|Her)\b(?!-)")
# Openers that point at the document, the present day, all of the sentence before, or nothing at all.
_NO_ANTECEDENT = re.compile(
    r"""(?:This|These)\ (?:\w+\ )?(?:paper|article|section|chapter|document|documentation|guide|tutorial|post|page
        |book|report|study|work|essay|manual|project|package|library|module|repository|repo|release|PEP|proposal
        |year|month|week|morning|evening|days|time)s?\b
    | Those\ (?:who|of|with|in|that|interested)\b
    | (?:This|That)\ (?:\w+\ )?means\b
    | That\ (?:said|being\ said|is,)
    | It(?:'s|\ (?:is|was|seems|appears|(?:\w+\ ){1,2}be(?:en)?))\ (?:[\w-]+,?\ ){0,4}(?:that|to|whether|how|why|if)\b
    | It(?:'s|\ is)\ worth\b
    | It\ (?:turns\ out|turned\ out|follows\ that|seems|appears\ that|takes|took)\b""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Connective:
    words: str
    kind: str
    rest: str
    """The sentence after the connective's comma."""


def opening_connective(sentence: str) -> Connective | None:
    found = _CONNECTIVE.match(sentence)
    return Connective(found[1], _KIND_OF[found[1]], sentence[found.end() :]) if found else None


def opening_reference(sentence: str) -> str | None:
    """The sentence's first word, if it points back to something earlier."""
    found = _REFERENCE.match(sentence)
    return found[0] if found and not _NO_ANTECEDENT.match(sentence) else None
