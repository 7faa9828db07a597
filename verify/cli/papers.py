from verify.base.console import print_table, say


def papers() -> None:
    """List the built-in papers.

    \b
    Examples:
      mormax papers
      mormax audit --paper rivals
    """
    from verify.audits.loading import built_in_claims
    from verify.claims.built_in import built_in_paper, paper_modules

    rows = []
    for name in paper_modules():
        paper = built_in_paper(name)
        source = ", ".join(filter(None, [*paper.authors, paper.citation]))
        rows.append(
            [name, f"{paper.title} ({source})" if source else paper.title, len(built_in_claims(name))]
        )
    print_table(["name", "paper", "claims"], rows, left=2)
    say("\nAudit one with: mormax audit --paper NAME")
