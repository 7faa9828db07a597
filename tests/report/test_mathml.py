from xml.etree.ElementTree import fromstring

import pytest

from verify.audits.loading import load_claims
from verify.report.mathml import typeset


def tree(text):
    return fromstring(f"<p>{typeset(text)}</p>")


def test_every_formula_of_the_paper_is_typeset():
    for claim in load_claims("lemmas.mormax"):
        text = f"{claim.statement} {claim.remark}"
        formulas = len(tree(text).findall("math")) - len(tree(text).findall("wbr"))
        assert formulas == text.count("$") // 2, claim.id
        assert "\\" not in "".join(tree(text).itertext()), claim.id


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"$a < b \le \varepsilon$", "a<b≤ε"),
        ("<b>bold</b> &amp; $x$", "<b>bold</b> &amp; x"),
        (r"$\text{</math><b>x</b>}$", "</math><b>x</b>"),
        (r"$\text{&#x3C;b&#x3E;}$", "<b>"),
        ("from $5 to $6", "from $5 to $6"),
        (r"\$1 and $$y$$", "$1 and y"),
        (r"$x^<b>^$", "$x^<b>^$"),
    ],
)
def test_text_stays_text(text, shown):
    assert "".join(tree(text).itertext()) == shown
    assert tree(text).find(".//b") is None


def test_a_formula_may_break_only_outside_brackets():
    pieces = tree(r"$a + f(b + c) \le \sqrt{d + e}$").findall("math")
    assert ["".join(piece.itertext()) for piece in pieces] == ["a+", "f(b+c)≤", "d+e"]


@pytest.mark.parametrize("command", ["href", "style", "class", "color"])
def test_commands_cannot_set_attributes(command):
    assert "own" not in typeset(rf"$\{command}{{own}}{{x}}$")


def test_a_box_is_kept():
    box = tree(r"$\boxed{a \le b}$").find(".//menclose")
    assert (box.get("notation"), "".join(box.itertext())) == ("box", "a≤b")


def test_aligned_rows_are_a_table():
    rows = tree(r"$\begin{aligned} a &= b \\ c &= d \end{aligned}$").findall(".//mtr")
    assert ["".join(row.itertext()) for row in rows] == ["a=b", "c=d"]


def test_a_macro_is_expanded_if_it_is_declared_and_else_shown_as_source():
    text, macros = r"$\ip{a}{\eps}$", {"ip": r"\langle #1, #2 \rangle", r"\eps": r"\varepsilon"}
    assert "".join(fromstring(f"<p>{typeset(text, macros)}</p>").itertext()) == "⟨a,ε⟩"
    assert tree(text).find("code").text == text
