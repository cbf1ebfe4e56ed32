"""The exact figures of a small game with any keys, from the reference alone.

Every spin is played in every way from every state, and a plain linear solve does the rest. None of
the package's lowering or round maths takes part.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from pyprobe.slots.model.rules import BASE, Award
from pyprobe.slots.reference import State, every_outcome, first_counters, play_screens, read
from pyprobe.slots.reference.holding import held_after
from pyprobe.slots.reference.settling import begin_spin, settle
from pyprobe.slots.reference.whole_round import play_prize, start_features


class TooLargeError(Exception):
    """The game needs more work than was allowed, or its states never end."""


class NoFiguresError(Exception):
    """A feature's mean length is not finite, or the long run differs from player to player."""


class Figures(NamedTuple):
    """Before `max_win`, and in the long run where there are top-level counters."""

    rtp: Fraction
    variance: Fraction
    hit_rate: Fraction
    spin_credits: dict
    """The chance of each win of the paid spin itself."""
    states: int


def figures(game, *, work=200_000, states=5_000):
    """`work` is the most screens and spins to play. Each takes some 0.1 ms."""
    rules = game._rules
    tree = _Tree(rules, work)
    firsts = [counters for _, counters in every_outcome(partial(first_counters, rules, BASE))]
    paid = _explored(firsts, tree.paid_spins, lambda edge: [edge.counters], states)
    started = [child for edges in paid.values() for edge in edges for child in edge.children]
    nodes = _explored(started, tree.edges, lambda edge: edge.children, states)

    children = {
        node: _added((child, p) for edge, p in edges.items() for child in edge.children)
        for node, edges in nodes.items()
    }
    mean = _solve(children, {node: _mean(nodes[node], lambda e: e.credits) for node in nodes})

    def worth(edge):
        return edge.credits + sum(mean[child] for child in edge.children)

    spread = {n: _mean(nodes[n], lambda e, n=n: (worth(e) - mean[n]) ** 2) for n in nodes}
    variance = _solve(children, spread)

    # Paid spins form a Markov chain, which is cut where it comes back to `home`.
    moves = {c: _added((edge.counters, p) for edge, p in paid[c].items()) for c in paid}
    home = _reached_from_all(moves)
    onward = {c: {to: p for to, p in moves[c].items() if to != home} for c in moves}
    inward = {c: {} for c in moves}
    for source, targets in onward.items():
        for target, p in targets.items():
            inward[target][source] = p
    visits = _solve(inward, {c: Fraction(c == home) for c in moves})
    share = {c: visits[c] / sum(visits.values()) for c in moves if visits[c]}
    rate = sum(share[c] * _mean(paid[c], worth) for c in share)
    ahead = _solve(onward, {c: _mean(paid[c], worth) - rate for c in moves})

    def surprise(counters, edge):
        gap = worth(edge) - rate + ahead[edge.counters] - ahead[counters]
        return gap**2 + sum(variance[child] for child in edge.children)

    limit = sum(share[c] * _mean(paid[c], partial(surprise, c)) for c in share)
    credits = _added((edge.credits, share[c] * p) for c in share for edge, p in paid[c].items())
    hit_rate = Fraction(sum(p for won, p in credits.items() if won))
    return Figures(
        rate / rules.bet, limit / rules.bet**2, hit_rate, credits, len(nodes) + len(paid)
    )


class _Edge(NamedTuple):
    credits: Fraction
    children: tuple
    """All that is still to be played because of it. Their wins are independent."""
    counters: tuple = ()
    """The top-level counters after a paid spin."""


class _Prize(NamedTuple):
    award: Award
    multiplier: Fraction


class _Tree:
    """A node is a `State` or a `_Prize`. Its edges map to their chances."""

    def __init__(self, rules, work):
        self._rules = rules
        self._work = work
        self._screens = cache(self._distinct_screens)

    def paid_spins(self, counters):
        return self._spins(State(BASE, 1, counters=counters))

    def edges(self, node):
        rules = self._rules
        if isinstance(node, _Prize):
            won = self._every(partial(play_prize, rules, *node))
            return _added((_Edge(prize.credits, ()), p) for p, prize in won)
        if node.played or rules.modes[node.mode].has_state:
            return self._spins(node)
        drawn = self._every(
            lambda chooser: first_counters(rules, node.mode, chooser, node.counters)
        )
        return {_Edge(0, self._rest(node._replace(played=1, counters=c))): p for p, c in drawn}

    def _rest(self, state):
        """The nodes for the rest of a feature, without what tells equal states apart."""
        mode = self._rules.modes[state.mode]
        if not mode.has_state:
            return (state._replace(left=1, played=1),) * state.left
        names = {n for _, spin in mode.variants for f in spin.formulas for n in f.variables}
        if mode.max_spins is None and "played" not in names:
            state = state._replace(played=1)
        return (state,) if state.left else ()

    def _spins(self, before):
        found = Counter()
        for first, (state, variant) in self._every(partial(begin_spin, self._rules, before)):
            spin = self._rules.modes[state.mode].variants[variant].spin
            for screens, second in self._screens(spin, state.held, state.levels):
                for third, edge in self._every(partial(self._edge, state, spin, screens)):
                    found[edge] += first * second * third
        return found

    def _edge(self, state, spin, screens, chooser):
        settled = settle(self._rules, state, spin, screens, chooser)
        children, tiles = [], screens.steps[-1].tiles
        for award, number in settled.awards:
            if award.kind in ("bonus", "jackpot"):
                children += [_Prize(award, settled.multiplier)] * number
            else:
                children += start_features(self._rules, award, number, settled, tiles, chooser)
        if state.mode == BASE:
            return _Edge(settled.credits, tuple(children), settled.after.counters)
        return _Edge(settled.credits, (*children, *self._rest(settled.after)))

    def _distinct_screens(self, spin, held, levels):
        """One of each kind of screens that the rest of the round can tell apart."""
        readings = [reading for formula in spin.formulas for reading in formula.readings]
        holding = [mode for mode in self._rules.modes.values() if mode.hold]

        def won(wins):
            return sum(w.credits for w in wins), *(w.prize.awards for w in wins if w.prize.awards)

        def seen(step):
            values = [read(reading, spin, step.tiles) for reading in readings]
            return won(step.wins), won(step.last_scatters), *values

        examples, chances = {}, Counter()
        for p, screens in self._every(lambda chooser: play_screens(spin, chooser, held, levels)):
            last = screens.steps[-1].tiles
            kept = [held_after(mode.hold, mode.variants[0].spin, last) for mode in holding]
            kind = (screens.levels, *kept, *map(seen, screens.steps))
            examples.setdefault(kind, screens)
            chances[kind] += p
        return [(examples[kind], p) for kind, p in chances.items()]

    def _every(self, play):
        for outcome in every_outcome(play):
            self._work -= 1
            if self._work < 0:
                raise TooLargeError("too many screens and spins")
            yield outcome


def _explored(firsts, edges_of, onward, most):
    found, waiting = {}, list(dict.fromkeys(firsts))
    for node in waiting:
        if node not in found:
            if len(found) == most:
                raise TooLargeError("too many states")
            found[node] = edges_of(node)
            waiting += {following: None for edge in found[node] for following in onward(edge)}
    return found


def _added(pairs):
    sums = defaultdict(Fraction)
    for key, number in pairs:
        sums[key] += number
    return dict(sums)


def _mean(edges, value):
    return sum((p * value(edge) for edge, p in edges.items()), Fraction(0))


def _reached_from_all(moves):
    common = set(moves)
    for start in moves:
        reached, waiting = set(), [start]
        while waiting:
            new = moves[waiting.pop()].keys() - reached
            reached |= new
            waiting += new
        common &= reached
    if not common:
        raise NoFiguresError("the long run differs from one player to another")
    return min(common)


def _solve(factors, constants):
    """x[i] = constants[i] + the sum of factors[i][j] * x[j], by Gauss's elimination."""
    rows = {i: dict(row) for i, row in factors.items()}
    values, users = dict(constants), defaultdict(set)
    for i, row in rows.items():
        for j in row:
            users[j].add(i)
    eliminated = []
    while rows:
        i = min(rows, key=lambda i: len(rows[i]))
        row = rows.pop(i)
        pivot = 1 - row.pop(i, 0)
        if pivot <= 0:
            raise NoFiguresError("a feature's mean length is not finite")
        row = {j: factor / pivot for j, factor in row.items()}
        values[i] /= pivot
        eliminated.append((i, row))
        for user in users[i] & rows.keys():
            times = rows[user].pop(i)
            values[user] += times * values[i]
            for j, factor in row.items():
                rows[user][j] = rows[user].get(j, 0) + times * factor
                users[j].add(user)
    for i, row in reversed(eliminated):
        values[i] += sum(factor * values[j] for j, factor in row.items())
    return values
