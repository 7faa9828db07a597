"""R-max, in the discounted form of Strehl, Li and Littman (JMLR 2009).

An unknown pair is worth Vmax. A pair's first m samples become its row for ever.
"""

from lemmas.rivals.agents._bounds import near_escapes, require_premises
from verify import Agent, Array, Event, Number, Setting, log


def radius(s: Setting) -> Number:
    """Rows this close to the truth in L1 move no value by more than ε/4."""
    return s.epsilon * (1 - s.gamma) / (2 * s.vmax)


def samples_for(l1: Number, s: Setting) -> Number:
    """After this many samples of each pair, every row is within ``l1`` with probability 1 − δ/2."""
    return 2 * (s.N * log(2) + log(2 * s.N * s.K / s.delta)) / l1**2


class RMax(Agent):
    @staticmethod
    def sample_size(s: Setting) -> Number:
        return samples_for(radius(s), s)

    @staticmethod
    def mistake_bound(s: Setting) -> Number:
        require_premises(s)
        return near_escapes(s.m * s.N * s.K, s.epsilon / (2 * s.vmax), s.gamma, s.delta / 2)

    def wants(self) -> Array:
        return ~self.known

    def learn(self, event: Event) -> bool:
        self.known[event.x, event.a] = True
        self.adopt(event.x, event.a, event.batch)
        return True
