"""Plain enumeration, which the fast algorithms are held equal to."""

from collections import Counter
from itertools import combinations, product


def counts(distribution):
    return dict(zip(distribution.outcomes, distribution.weights, strict=True))


def enumerated(faces, count, ranks=slice(None), replace=True):
    draws = product(faces, repeat=count) if replace else combinations(faces, count)
    return Counter(sum(sorted(draw)[ranks]) for draw in draws)
