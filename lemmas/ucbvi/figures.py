from lemmas.ucbvi.regret import regret_bound
from verify import Study


def main(study: Study) -> None:
    agents = {"ucbvi-doubling": 10**14, "ucbvi": 10**8, "ucbvi:scale=0.001": 10**8}
    study.draw_regret("ucbvi-regret", {"chain:n=2": 2, "riverswim": 10}, agents, regret_bound, "Theorem 1")
