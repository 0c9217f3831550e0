"""The baselines of section 4: entity grid, entity graph, and the cosines of word vectors and of topics."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC

from coherence_ls.search.problem import Order
from train.paper.tasks import Chain, Sentences, Text

Roles = Callable[[Sequence[str]], list[dict[str, int]]]
"""The entities of each sentence, with roles from 1 (other) to 3 (subject)."""
ROLE_KINDS = 4
TOPICS = 300


def grid_of(roles: Sequence[dict[str, int]]) -> NDArray[np.int64]:
    """A row for each sentence and a column for each entity; 0 where it is absent."""
    entities = sorted({entity for sentence in roles for entity in sentence})
    return np.array([[sentence.get(entity, 0) for entity in entities] for sentence in roles], np.int64)


def transition_shares(grid: NDArray[np.int64], salient: NDArray[np.bool_], length: int) -> NDArray[np.float64]:
    """The share of each run of `length` roles, among the entities that recur and among those that do not."""
    kinds = ROLE_KINDS**length
    if len(grid) < length:
        return np.zeros(2 * kinds)
    runs = sliding_window_view(grid, length, axis=0) @ ROLE_KINDS ** np.arange(length)
    parts = (runs[:, salient].ravel(), runs[:, ~salient].ravel())
    return np.concatenate([np.bincount(part, minlength=kinds) / max(1, len(part)) for part in parts])


class EntityGrid(Chain):
    """Barzilay and Lapata (2008), with syntax and salience but no coreference: a ranking SVM on short runs of roles.

    Rebuilding needs a score for a single transition, so it uses a second SVM, on runs of two.
    """

    def __init__(self, roles: Roles, texts: Sequence[Text]) -> None:
        self.roles = roles
        self.rankers = {length: self._fit(texts, length) for length in (2, 3)}

    def _features(self, sentences: Sentences, orders: Sequence[Sequence[int]], length: int) -> NDArray[np.float64]:
        grid = grid_of(self.roles(sentences))
        salient = np.count_nonzero(grid, axis=0) > 1
        runs = range(2, length + 1)
        return np.array(
            [np.concatenate([transition_shares(grid[list(order)], salient, run) for run in runs]) for order in orders]
        )

    def _fit(self, texts: Sequence[Text], length: int) -> Any:
        features = (self._features(text.sentences, text.orders, length) for text in texts)
        leads = np.concatenate([rows[0] - rows[1:] for rows in features])
        ranker = make_pipeline(StandardScaler(), LinearSVC(C=0.01, fit_intercept=False))
        return ranker.fit(np.concatenate([leads, -leads]), np.repeat([True, False], len(leads)))

    def scores(self, sentences: Sentences, orders: Sequence[Order]) -> Sequence[float]:
        return list(self.rankers[3].decision_function(self._features(sentences, orders, 3)))

    def links(self, sentences: Sentences, pairs: Sequence[tuple[int, int]]) -> Sequence[float]:
        return list(self.rankers[2].decision_function(self._features(sentences, pairs, 2)))


class EntityGraph:
    """Guinaudeau and Strube (2013): a sentence's mean out-degree, with edges weighted by role and by distance."""

    def __init__(self, roles: Roles) -> None:
        self.roles = roles

    def scores(self, sentences: Sentences, orders: Sequence[Order]) -> Sequence[float]:
        grid, places = grid_of(self.roles(sentences)), np.arange(len(sentences))
        shared, distance = grid @ grid.T, np.maximum(1, places - places[:, None])
        return [float(np.triu(shared[np.ix_(order, order)] / distance, 1).sum() / len(order)) for order in orders]


class Cosine(Chain):
    """Foltz et al. (1998): the mean cosine of neighbouring sentences' vectors."""

    def __init__(self, vectors: Callable[[Sequence[str]], Any]) -> None:
        self.vectors = vectors

    def links(self, sentences: Sentences, pairs: Sequence[tuple[int, int]]) -> Sequence[float]:
        units = normalize(np.asarray(self.vectors(sentences), np.float64))
        return [float(units[a] @ units[b]) for a, b in pairs]


def topic_vectors(paragraphs: Sequence[str]) -> Callable[[Sequence[str]], Any]:
    """Fit LDA to `paragraphs`, by online variational Bayes. Returns what gives a sentence its topics."""
    counts = CountVectorizer(stop_words="english", max_features=10_000)
    topics = LatentDirichletAllocation(TOPICS, learning_method="online", batch_size=1000, max_iter=2, random_state=0)
    transform: Callable[[Sequence[str]], Any] = make_pipeline(counts, topics).fit(paragraphs).transform
    return transform
