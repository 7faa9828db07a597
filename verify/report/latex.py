"""The verdicts as a LaTeX table. The file is ASCII, and needs only packages that every LaTeX has."""

import re
import unicodedata

from verify.audits.records import Entry, Report
from verify.base.text import listed, ratio
from verify.report import wording
from verify.report.findings import tally
from verify.report.proof import Proof

TEXT = {c: f"\\{c}" for c in "#%&_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "<": r"\textless{}",
    ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": r"\texttt{\char18}",
    "[": "{[}", "*": "{*}", "-": "-{}", "–": "--{}", "—": "---{}", "‘": "{`}", "’": "{'}", "“": "{``}",
    "”": "{''}", "…": r"\dots{}", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}",
    "Ł": r"\L{}", "æ": r"\ae{}", "Æ": r"\AE{}",
}  # fmt: skip
MATH = {
    "ε": r"\varepsilon", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∞": r"\infty", "÷": r"\div",
    "×": r"\times", "·": r"\cdot", "−": "-", "±": r"\pm", "→": r"\to", "′": "'", "″": "''", "√": r"\surd",
    "§": r"\mathsection", "†": r"^\dagger", "$": r"\mathdollar", "∈": r"\in",
    "λ": r"\lambda", "Λ": r"\Lambda",
}  # fmt: skip
MATH |= {c: "\\" + unicodedata.name(c).split()[-1].lower() for c in "αβγδζηθικμνξπρστυφχψω"}
MATH |= {c: "\\" + unicodedata.name(c).split()[-1].title() for c in "ΓΔΘΞΠΣΥΦΨΩ"}
MATH |= {c: f"_{i}" for i, c in enumerate("₀₁₂₃₄₅₆₇₈₉")} | {c: f"^{i}" for i, c in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)

DOCUMENT = r"""%% For a review, copy the line with longtable, and \begingroup to \endgroup.
\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,booktabs,longtable}
\begin{document}
\begingroup\small\setlength{\tabcolsep}{4pt}
\newcolumntype{T}[1]{>{\raggedright\arraybackslash}p{#1\linewidth}}
\newcolumntype{N}[1]{>{\raggedleft\arraybackslash}p{#1\linewidth}}
\begin{longtable}{@{}T{0.21}T{0.11}N{0.06}N{0.09}T{0.44}@{}}
\caption{%s}\\
\toprule
Claim & Verdict & Cases & Worst & Notes \\
\midrule
\endfirsthead
\toprule
Claim & Verdict & Cases & Worst & Notes \\
\midrule
\endhead
\bottomrule
\endfoot
%s
\end{longtable}
\noindent %s\par
\endgroup
\end{document}
"""


def table(report: Report) -> str:
    proof = Proof(report)
    rows = [_row(proof, claim) for claim in proof.reading_order() if not claim.ours]
    if proof.ours:
        rows += [r"\addlinespace\multicolumn{5}{@{}l}{\emph{Statements of ours, not the paper's}} \\*[2pt]"]
        rows += [_row(proof, claim) for claim in proof.reading_order() if claim.ours]
    notes = [tally(proof), wording.HELD, "Cases are those that met the premises."]
    notes += ["Worst is the largest measured ÷ claimed.", f"The seed is {report.seed}."]
    if any(claim.statistics and claim.statistics.flagged for claim in report.claims):
        notes += [f"† means that {wording.FLAG}."]
    caption = f"Verdicts on “{report.paper.title}”." if report.paper.title else "Verdicts of the audit."
    return DOCUMENT % (escaped(caption), "\n".join(rows), escaped(" ".join(notes)))


def escaped(text: str) -> str:
    """Text that LaTeX prints as it is. A character that its basic fonts lack is given by its code point."""
    return "".join(map(_character, unicodedata.normalize("NFC", " ".join(text.split()))))


def _character(c: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", c))
    if c in MATH:
        return rf"\ensuremath{{{MATH[c]}}}"
    if c in TEXT or " " <= c <= "~":
        return TEXT.get(c, c)
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        return rf"\{ACCENTS[marks[0]]}{{{base}}}"
    return rf"{{[U+{ord(c):04X}]}}\allowbreak{{}}"


def _row(proof: Proof, claim: Entry) -> str:
    name = r"\allowbreak{}".join(map(escaped, re.findall(r"[^\W_]{1,16}[-._]?|.", claim.id)))
    if claim.source:
        name += rf"\newline{{\footnotesize {escaped(claim.source)}}}"
    verdict = rf"\textbf{{{claim.verdict}}}" if claim.has_fallen else claim.outcome
    numbers = [f"{claim.cases:,}", ratio(claim.worst_ratio)] if claim.verdict else ["–", "–"]
    notes = " ".join(_notes(proof, claim))
    return " & ".join([name, verdict, *map(escaped, [*numbers, notes])]) + r" \\ \addlinespace[2pt]"


def _notes(proof: Proof, claim: Entry) -> list[str]:
    notes = []
    if claim.verdict == "refuted":
        notes += [f"Fails {proof.way(parts)}." for parts in wording.ways(claim).values()]
        notes += [proof.repair(claim)]
    elif claim.verdict == "diverges" and claim.divergence:
        notes += [f"It {wording.growth(claim.divergence)}"]
    elif claim.closest:
        notes += [f"{claim.closest.slack[:1].upper()}{claim.closest.slack[1:]}."]
    elif claim.verdict != "held":
        notes += [f"{reason[:1].upper()}{reason[1:]}." for reason in wording.reasons(claim)]
    if claim.verdict and (statistics := claim.statistics):
        notes += [f"{wording.flagged_chance(statistics)}."]
    if claim.cut_by:
        notes += [f"Its argument is cut by {listed(claim.cut_by)}."]
    return notes
