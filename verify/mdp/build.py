"""From a list of edges to an MDP: the one place that validates and converts to standard form."""

from array import array
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.base.numbers import Array, Number
from verify.mdp.core import MDP, NO_ACTION, note_on_shift
from verify.mdp.labels import Labels, some, whole_number
from verify.mdp.limits import MAX_EDGES, MAX_REWARD, ROW_TOLERANCE, check_size
from verify.mdp.start import Start, start_law

Edge: TypeAlias = tuple[Hashable, Hashable, Hashable, Number, Number]
Episodes: TypeAlias = Literal["restart", "absorb"]

END = -1  # in a column of successors: the edge ends the episode
SINK = "(end)"


def from_edges(
    edges: Iterable[Edge], *, name: str = "edges", start: Start | None = None, episodes: Episodes = "restart"
) -> MDP:
    """Build from ``(state, action, next_state, probability, reward)``.

    An episode ends on an edge whose next state is None or has no edges of its own. ``start`` is a state, a
    ``{state: probability}`` or a probability for each state, and by default the lowest state with edges.
    """
    states, actions = Labels(), Labels()
    indices, numbers = array("q"), array("d")
    for count, edge in enumerate(edges, 1):
        if count > MAX_EDGES:
            check_size(edges=count)
        try:
            state, action, successor, probability, reward = edge
        except (TypeError, ValueError):
            raise InputError(
                f"an edge must be (state, action, next state, probability, reward), not {edge!r:.80}"
            ) from None
        indices.extend(
            (states.add(state), actions.add(action), END if successor is None else states.add(successor))
        )
        try:
            numbers.extend((probability, reward))
        except (TypeError, OverflowError):
            raise InputError(
                f"{_pair(state, action)}: the probability and the reward must be numbers, "
                f"not {probability!r} and {reward!r}"
            ) from None
    x, a, y = np.asarray(indices).reshape(-1, 3).T
    p, r = np.asarray(numbers).reshape(-1, 2).T
    (state_labels, state_rank), (action_labels, action_rank) = states.merged(), actions.merged()
    return from_columns(
        (state_rank[x], action_rank[a], np.where(y == END, END, state_rank[y]), p, r),
        state_labels,
        action_labels,
        name=name,
        start=start,
        episodes=episodes,
    )


def from_columns(
    columns: Sequence[Array],
    states: Sequence[Hashable],
    actions: Sequence[Hashable],
    *,
    name: str,
    start: Start | None = None,
    episodes: Episodes = "restart",
    notes: Iterable[str] = (),
    lines: Array | None = None,
) -> MDP:
    """``from_edges`` for five arrays, of which the first three index ``states`` and ``actions``.

    ``notes`` are the reader's own, and ``lines`` says where in a file each edge stands.
    """
    check_episodes(episodes)
    if len(columns[0]) == 0:
        raise InputError("the MDP has no edges")
    check_size(states=len(states), edges=len(columns[0]))
    table = _Table(columns, states, actions)
    table.validate(lines)
    law = start_law(states, table.lowest() if start is None else start)
    ending = table.pairs()[table.endings()]
    if len(ending):
        law = table.restart(law) if episodes == "restart" else table.add_sink(law)
    table.absorb()
    table.merge()
    shift = table.shift()
    P, reward, labels, pairs = table.pad()
    return MDP(
        P, reward + shift, law, name, tuple(table.states), labels, shift, (*notes, *table.notes),
        unshifted=reward if shift else None, may_end=np.isin(pairs, ending) if len(ending) else None,
    )  # fmt: skip


def check_episodes(episodes: str) -> None:
    if episodes not in ("restart", "absorb"):
        raise InputError(f"episodes must be restart or absorb, not {episodes!r}")


class _Table:
    """Edges (x, a) → y with probability p and reward r, and a note of each change made to them."""

    def __init__(self, columns: Sequence[Array], states: Sequence[Hashable], actions: Sequence[Hashable]):
        self.x, self.a, self.y = (np.asarray(column, dtype=np.int64) for column in columns[:3])
        self.p, self.r = (np.asarray(column, dtype=float) for column in columns[3:])
        self.states, self.actions = list(map(str, states)), list(map(str, actions))
        self.notes: list[str] = []

    def validate(self, lines: Array | None) -> None:
        """Refuse what is no MDP, drop impossible edges, and make each row sum to 1."""

        def refusal(edge: int, why: str) -> InputError:
            line = "" if lines is None else f"line {lines[edge]}, "
            return InputError(f"{line}{_pair(self.states[self.x[edge]], self.actions[self.a[edge]])}: {why}")

        for e in np.flatnonzero(~((self.p >= 0) & (self.p <= 1e300)))[:1]:
            total = np.nansum(self.p[(self.x == self.x[e]) & (self.a == self.a[e])])
            if np.isnan(self.p[e]):
                raise refusal(e, f"a probability is empty or NaN (the pair's others sum to {total:.10g})")
            raise refusal(e, f"{self.p[e]:g} is not a probability (the pair's sum is {total:.10g})")
        for e in np.flatnonzero(~(np.abs(self.r) <= MAX_REWARD))[:1]:
            raise refusal(e, f"the reward {self.r[e]:g} is not a number within ±{MAX_REWARD:g}")
        order = np.argsort(self.x * len(self.actions) + self.a, kind="stable")
        self._keep(order)
        lines = None if lines is None else lines[order]
        first, sizes = _runs(self.x, self.a)
        sums = np.add.reduceat(self.p, first)
        miss = np.abs(sums - 1)
        for row in np.flatnonzero(miss > ROW_TOLERANCE * (1 + 1e-9))[:1]:
            raise refusal(first[row], f"the probabilities sum to {sums[row]:.10g}, not 1")
        if miss.max() > 1e-12:
            self.notes.append(
                f"Probabilities were rescaled to sum to 1; the largest miss was {miss.max():.2g}."
            )
        self.p = self.p / np.where(miss > sizes * 2.0**-53, sums, 1).repeat(sizes)
        self._keep(self.p > 0)

    def lowest(self) -> str:
        """Of the states with edges, the lowest if all are whole numbers, and else the first."""
        labels = [self.states[x] for x in np.flatnonzero(~self.terminal())]
        values: list[Any] = list(map(whole_number, labels))
        return labels[0 if None in values else values.index(min(values))]

    def pairs(self) -> Array:
        """A number for each edge's state and action, which adding a state or an action does not change."""
        return self.a << 32 | self.x

    def terminal(self) -> Array:
        """A mask of the states that have no edges."""
        return np.bincount(self.x, minlength=len(self.states)) == 0

    def endings(self) -> Array:
        """A mask of the edges that end an episode."""
        return (self.y == END) | self.terminal()[self.y]

    def restart(self, law: Array) -> Array:
        """Lead each ending edge, with its reward, to a fresh start."""
        if law[self.terminal()].any():
            raise InputError("episodes cannot restart in a terminal state: choose another start")
        ending, starts = self.endings(), np.flatnonzero(law)
        count = int(ending.sum())
        check_size(edges=len(ending) + count * (len(starts) - 1))
        self._keep(np.concatenate([np.flatnonzero(ending).repeat(len(starts)), np.flatnonzero(~ending)]))
        self.y[: count * len(starts)] = np.tile(starts, count)
        self.p[: count * len(starts)] *= np.tile(law[starts], count)
        self._keep(self.p > 0)
        self.notes.append("An episode that ends restarts at once. This changes the MDP and its values.")
        return law

    def add_sink(self, law: Array) -> Array:
        """Lead the ending edges that name no successor to a new last state."""
        if not (self.y == END).any():
            return law
        if SINK in self.states:
            raise InputError(f"the label {SINK!r} is kept for the state in which episodes end")
        self.y[self.y == END] = len(self.states)
        self.states.append(SINK)
        self.notes.append(f"Edges that end an episode lead to an added state, {SINK}.")
        return np.append(law, 0.0)

    def absorb(self) -> None:
        """Give each terminal state a self-loop that pays 0."""
        terminal = np.flatnonzero(self.terminal())
        if len(terminal) == 0:
            return
        self.x, self.y = np.append(self.x, terminal), np.append(self.y, terminal)
        self.a = np.append(self.a, np.full(len(terminal), len(self.actions)))
        self.p, self.r = np.append(self.p, np.ones(len(terminal))), np.append(self.r, np.zeros(len(terminal)))
        self.actions.append(NO_ACTION)
        self.notes.append(
            f"Terminal states stay put and are worth 0: {some([self.states[x] for x in terminal])}."
        )

    def merge(self) -> None:
        """Sort the edges and add up those that repeat, weighting their rewards by probability.

        The largest rewards come first, so that two which cancel do not erase a third.
        """
        self._keep(np.lexsort((-abs(self.r), self.y, self.x * len(self.actions) + self.a)))
        first, sizes = _runs(self.x, self.a, self.y)
        if len(first) < len(self.p):
            p = np.add.reduceat(self.p, first)
            least, most = np.minimum.reduceat(self.r, first), np.maximum.reduceat(self.r, first)
            mean = np.bincount(np.arange(len(first)).repeat(sizes), self.p * self.r) / p
            self._keep(first)
            self.p, self.r = p, np.clip(mean, least, most)  # Rounding must not move a reward that is sure.
            self.notes.append("Edges with the same state, action and next state were added up.")

    def shift(self) -> float:
        shift = max(0.0, -float(self.r.min()))
        if shift:
            self.notes.append(note_on_shift(shift))
        return shift

    def pad(self) -> tuple[Kernel, Array, tuple[tuple[str, ...], ...], Array]:
        """The kernel, rewards, action labels and ``pairs``. A state repeats its last action up to K."""
        first, sizes = _runs(self.x, self.a)
        first_row, offered = _runs(self.x[first])
        K = int(offered.max())
        check_size(states=len(offered), actions=K)
        rows = (first_row[:, None] + np.minimum(np.arange(K), offered[:, None] - 1)).ravel()
        offsets = np.concatenate([[0], np.cumsum(sizes[rows])])
        check_size(edges=int(offsets[-1]))
        source = (first[rows] - offsets[:-1]).repeat(sizes[rows]) + np.arange(offsets[-1])
        if any(self.actions[a] != NO_ACTION for a in np.unique(self.a[first[first_row[offered < K]]])):
            self.notes.append(f"States with fewer than {K} actions repeat their last one.")
        labels = np.array(self.actions, dtype=object)[self.a[first[rows]]].reshape(-1, K)
        P = Kernel(K, offsets, self.y[source], self.p[source])
        return P, self.r[source], tuple(map(tuple, labels)), self.pairs()[first[rows]].reshape(-1, K)

    def _keep(self, which: Array) -> None:
        self.x, self.a, self.y, self.p, self.r = (c[which] for c in (self.x, self.a, self.y, self.p, self.r))


def _runs(*columns: Array) -> tuple[Array, Array]:
    """The first index and the length of each run of equal entries."""
    changes = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    first = np.flatnonzero(np.concatenate([[True], changes]))
    return first, np.diff(first, append=len(columns[0]))


def _pair(state: Hashable, action: Hashable) -> str:
    return f"state {str(state)!r}, action {str(action)!r}"
