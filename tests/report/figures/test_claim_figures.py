import math
from contextlib import nullcontext

from matplotlib.figure import Figure

from tests.report.audits import entry, paper, toy
from verify.parallel.workers import Workers
from verify.report.figures import claims


def test_every_case_is_drawn_in_view_and_on_its_own_side_of_the_bound(monkeypatch):
    drawing, theorem = Figure(), entry(paper(), "theorem-1")
    monkeypatch.setattr(claims, "figure", lambda *_: nullcontext(drawing))
    claims.draw_claim(theorem, {"standard": "usual", "tight": "tight"}, None, False)
    cases = claims.points(theorem)
    assert any(case.measured == math.inf for case in cases) and any(not case.over for case in cases)
    for axes, is_over in zip(drawing.axes, [lambda x, y: y > x, lambda x, y: x > 0], strict=True):
        marks = [
            (line, x, y) for line in axes.lines if line.get_marker() != "None" for x, y in line.get_xydata()
        ]
        assert len(marks) == len(cases) and len({line.get_marker() for line, _, _ in marks}) == 2
        for line, x, y in marks:
            assert axes.viewLim.contains(x, y)
            assert is_over(x, y) == (line.get_markerfacecolor() != "none")


def test_the_same_claim_gives_the_same_bytes_and_one_with_no_verdict_has_no_figure():
    result, out = toy()
    assert claims.draw_claims(result.report, True, Workers()) == {
        "gap": {name: (out / "figures" / name).read_bytes() for name in ("gap.png", "gap.pdf")}
    }
