"""Beam search, after section 4.2.2 of Li and Jurafsky (2016)."""

from coherence_ls.search.problem import Order, Problem

WIDTH = 10


def beam_search(problem: Problem, width: int = WIDTH) -> list[Order]:
    """Up to `width` orders, the best first."""
    head, groups, tail = problem.constraints.parts()
    beam: list[tuple[float, Order]] = [(0.0, head)]
    for _ in groups:
        # Prefixes with the same sentences and the same end have the same future, so only the best is kept.
        best: dict[tuple[frozenset[int], int], tuple[float, Order]] = {}
        for value, prefix in beam:
            placed = frozenset(prefix)
            waiting = [group for group in groups if group[0] not in placed]
            for group in waiting:
                gain = problem.next[prefix[-1]][group[0]] if prefix else 0.0
                # Each pair is counted against its reverse, or a prefix would gain from what it has yet to place.
                gain += sum(
                    (problem.before[a][b] - problem.before[b][a]) / 2
                    for other in waiting
                    if other is not group
                    for a in group
                    for b in other
                )
                if tail and len(waiting) == 1:
                    gain += problem.next[group[-1]][tail[0]]
                key = (placed.union(group), group[-1])
                if key not in best or value + gain > best[key][0]:
                    best[key] = (value + gain, prefix + group)
        beam = sorted(best.values(), key=lambda entry: -entry[0])[:width]
    return sorted((prefix + tail for _, prefix in beam), key=lambda order: -problem.value(order))
