from lemmas.mormax.models import any_kernel, any_policy
from verify import Case, Checks, at_most, claim, evaluate


@claim("lemma-4", source="Lemma 4", any_m=True, any_vmax=True, quantity="V₁ − V₂")
def lemma_4(case: Case) -> Checks:
    r"""Take two MDPs with the same rewards, and one policy with values $V_1$ and $V_2$ in them. If
    $(P_1 - P_2) \cdot V_1 \le \varepsilon_1(1-\gamma)/\gamma$ at every pair, then
    $V_1 - V_2 \le \varepsilon_1$.

    Tried for stationary policies, which is all that the proof uses, at the least $\varepsilon_1$ that meets
    the premise.
    """
    P1, R, gamma = case.mdp.P, case.mdp.R, case.setting.gamma
    P2, policy = any_kernel(case), any_policy(case)
    V1, V2 = evaluate(P1, R, gamma, policy), evaluate(P2, R, gamma, policy)
    eps1 = max(0, (P1 @ V1 - P2 @ V1).max()) * gamma / (1 - gamma)
    case.show(P2=P2, policy=policy, V1=V1, V2=V2)
    yield at_most(V1 - V2, eps1, scale=R.max() / (1 - gamma) ** 2)
