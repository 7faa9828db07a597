"""The inequalities that PAC-MDP proofs lean on. Each sets its radius beside the least one that would do."""

from verify import Paper

paper = Paper("Concentration inequalities", name="concentration", macros={"KL": r"\mathrm{KL}"})
