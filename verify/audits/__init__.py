"""From claims to verdicts: the plan, the evidence, its confirmation, and witnesses."""
