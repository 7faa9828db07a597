from lemmas.ucb_h.theorem_1 import explicit_bound
from verify import Study


def main(study: Study) -> None:
    mdps, agents = {"chain:n=2": 2, "riverswim": 10}, {"ucb-h": 10**8, "ucb-h:c=0.05": 10**8}
    study.draw_regret(
        "ucb-h-regret", mdps, agents, explicit_bound, "Theorem 1, with our constants for c = √2"
    )
