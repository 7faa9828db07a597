import re
from pathlib import Path

import pytest

from lemmas.mormax import paper
from verify.audits.loading import built_in_claims

ROOT = Path(__file__).parents[1]
PAGES = [
    page
    for pages in ("*.md", "docs/*.md", "figures/*.md", "lemmas/*/*.md")
    for page in sorted(ROOT.glob(pages))
]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_every_picture_is_shown():
    shown = {
        (page.parent / path).resolve()
        for page in PAGES
        for path in re.findall(r"[(\"]([\w./-]+\.png)", page.read_text("utf-8"))
    }
    assert shown == {picture.resolve() for picture in ROOT.glob("figures/*.png")}


def test_the_lemma_checks_are_the_papers_in_its_order_and_words():
    claims = {c.id: c for c in built_in_claims("mormax") if not c.ours and (c.quantity or c.up_to)}
    found = re.findall(
        r"^## (.*) \(`(.*)`\)\n\n(.*)", (ROOT / "figures/README.md").read_text("utf-8"), re.MULTILINE
    )
    assert found == [(name, id, claims[id].statement) for id, name in paper.contents.items() if id in claims]
