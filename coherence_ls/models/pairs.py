"""What the discriminative network reads, and what its answers mean. Needs no torch."""

from dataclasses import dataclass
from pathlib import Path

from coherence_ls.models.pretrained import read_tokenizer

RELATIONS = ("next", "later", "previous", "earlier", "elsewhere", "foreign", "boundary")
"""The second sentence comes directly or later after the first, directly or earlier before it, from elsewhere in the
document, from another document, or opens the paragraph after the one that the first closes."""

HEAD_TOKENS, TAIL_TOKENS = 32, 12
"""Of a longer sentence the network reads the start and the end."""


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    second: int
    """Where the second sentence starts."""


class PairReader:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = read_tokenizer(folder)

    def _ids(self, sentence: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(sentence, add_special_tokens=False).ids
        return ids if len(ids) <= HEAD_TOKENS + TAIL_TOKENS else ids[:HEAD_TOKENS] + ids[-TAIL_TOKENS:]

    def __call__(self, first: str, second: str, *, masked: bool = False) -> Tokens:
        """A pair as the network reads it. If `masked`, a blank and a comma open the second sentence."""
        start, end, blank, comma = map(self.tokenizer.token_to_id, ("[CLS]", "[SEP]", "[MASK]", ","))
        left = [start, *self._ids(first), end]
        return Tokens([*left, *([blank, comma] if masked else []), *self._ids(second), end], len(left))
