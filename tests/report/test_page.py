import re
import shlex
import shutil
from html import unescape
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.report.audits import paper, toy, toy_claims
from verify import replay
from verify.report.page import page

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="module")
def opened():
    """The toy audit's report in a browser, and all that it asked for."""
    if not BROWSER:
        pytest.skip("no Chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=["--no-sandbox"])
        tab, requests = browser.new_page(offline=True), []
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto((toy()[1] / "report.html").as_uri())
        yield tab, requests
        browser.close()


def test_it_is_one_file_with_its_figures_inside(opened):
    tab, requests = opened
    assert [url for url in requests if not url.startswith("data:")] == [tab.url]
    assert tab.evaluate("[...document.images].map(image => image.naturalWidth)") == [1024]
    assert tab.locator("h2").all_inner_texts() == [
        "Findings",
        "The proof",
        "Claim by claim",
        "How it was made",
    ]


def test_users_text_is_shown_and_is_not_markup(opened):
    tab, _ = opened
    assert tab.locator("#own, script, math [href], math [style]").count() == 0
    assert '<b id="own">[red]50% & $5_a^b' in tab.inner_text("#claim-gap header")
    assert tab.inner_text("#claim-gap .statement").startswith('<i id="own">If</i>')
    assert tab.locator("#claim-gap math").first.bounding_box()["width"] > 10


def test_nodes_are_coloured_and_marked_and_every_link_leads_somewhere(opened):
    tab, _ = opened
    words = {"gap": "✗ refuted", "middle": "✓ held", "empty": "∅ vacuous", "raises": "! error"}
    nodes = {id: tab.locator(f"[data-claim={id}]") for id in words}
    assert {id: node.locator(".verdict").text_content() for id, node in nodes.items()} == words
    assert (
        len({n.locator("rect").first.evaluate("r => getComputedStyle(r).fill") for n in nodes.values()}) == 4
    )
    assert nodes["middle"].locator(".tab").text_content().strip() == "argument cut"
    targets = tab.evaluate("[...document.querySelectorAll('a')].map(a => a.getAttribute('href').slice(1))")
    assert set(targets) <= set(tab.evaluate("[...document.querySelectorAll('[id]')].map(e => e.id)"))
    nodes["raises"].click()
    assert "Traceback" in tab.inner_text(":target") and "No verdict" in tab.inner_text(":target")


@pytest.mark.parametrize(("media", "width"), [("screen", 1280), ("screen", 360), ("print", 680)])
def test_nothing_spills_off_the_side(opened, media, width):
    tab, _ = opened
    tab.emulate_media(media=media)
    tab.set_viewport_size({"width": width, "height": 800})
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    if media == "print":  # paper cannot scroll
        assert tab.evaluate("[...document.querySelectorAll('.scroll, pre')].every(e => e.scrollWidth <= 680)")


def commands(html):
    return [shlex.split(unescape(text)) for text in re.findall(r"<code>(mormax replay .*)</code>", html)]


def test_each_replay_command_names_a_witness_that_replays():
    result, out = toy()
    found = commands((out / "report.html").read_text())
    assert len(found) == len(result.witnesses) == 4
    assert all(replay(path, claims=toy_claims()).confirmed for _, _, path in found)


def test_options_are_quoted_and_the_reading_taken_is_the_one_given():
    options = ["--claims", "my paper's $claims.py"]
    given = {"replay_options": options, "parameters": {"reading": "line-19", "ties": "last"}}
    html = page(replace(paper().report, **given), Path("-out"), {})
    assert commands(html)[0][2].startswith("./-out/witnesses/") and commands(html)[0][3:] == options
    assert f"<td>line-19</td><td>{paper().report.readings['line-19'].other}</td>" in html
    assert "<td>ties</td><td>Ties go to the last action.</td>" in html
