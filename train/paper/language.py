"""Parses and word vectors for the baselines, from a spaCy pipeline."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import spacy
from numpy.typing import NDArray

from coherence_ls.errors import InputError
from train.paper.config import PIPELINE

ABSENT, OTHER, OBJECT, SUBJECT = range(4)
_ROLES = {"nsubj": SUBJECT, "dobj": OBJECT, "nsubjpass": OBJECT}  # as Barzilay and Lapata treat a passive


def _roles_in(sentence: Any) -> dict[str, int]:
    roles: dict[str, int] = {}
    for token in sentence:
        if token.pos_ in ("NOUN", "PROPN"):
            head = token
            while head.dep_ == "compound":
                head = head.head
            roles[token.lower_] = max(roles.get(token.lower_, ABSENT), _ROLES.get(head.dep_, OTHER))
    return roles


class Language:
    def __init__(self, pipeline: str) -> None:
        try:
            self.nlp = spacy.load(pipeline, exclude=["ner", "lemmatizer"])
        except OSError:
            raise InputError(f"{pipeline}: no such spaCy pipeline; try `python -m spacy download {PIPELINE}`") from None
        if not (self.nlp.has_pipe("parser") and self.nlp.vocab.vectors_length):
            raise InputError(f"{pipeline}: the pipeline needs a parser and word vectors")
        self.name = "{lang}_{name} {version}".format_map(self.nlp.meta)
        self._roles: dict[str, dict[str, int]] = {}

    def roles(self, sentences: Sequence[str]) -> list[dict[str, int]]:
        """Each sentence's nouns, by their exact lower-case string, with the highest role that they have in it."""
        new = [sentence for sentence in sentences if sentence not in self._roles]
        self._roles.update(zip(new, map(_roles_in, self.nlp.pipe(new)), strict=True))
        return [self._roles[sentence] for sentence in sentences]

    def word_vectors(self, words: Iterable[str]) -> NDArray[np.float32]:
        """Zeros for a word that has none."""
        return np.array([self.nlp.vocab.get_vector(word) for word in words])

    def mean_vectors(self, sentences: Sequence[str]) -> NDArray[np.float32]:
        return np.array([self.nlp.make_doc(sentence).vector for sentence in sentences])
