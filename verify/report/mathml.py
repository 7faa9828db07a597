"""Text with LaTeX between dollar signs, as HTML. A user's text never becomes markup of its own."""

import html
import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

# As in Pandoc, a formula neither starts nor ends with a space, and no digit follows it: "$5 or $6" is text.
FORMULA = re.compile(r"\\\$|\$\$((?:\\.|[^\\$])+)\$\$|\$(?!\s)((?:\\.|[^\\$])+)(?<!\s)\$(?!\d)")
ENTITY = re.compile(r"&#x[0-9A-Fa-f]+;")  # how latex2mathml writes a symbol
COMMAND = re.compile(r"\\[A-Za-z]")
OPENING, CLOSING, BREAKS = set("([{"), set(")]}"), set("+=<>≤≥")
LAYOUT = {  # the attributes that are kept: \href, \style, \class and \color make others
    "accent", "columnalign", "displaystyle", "fence", "form", "linethickness", "lspace",
    "mathvariant", "maxsize", "minsize", "movablelimits", "notation", "rspace", "scriptlevel", "stretchy",
    "width",
}  # fmt: skip


def typeset(text: str, macros: Mapping[str, str] | None = None) -> Markup:
    pieces, at = [], 0
    for match in FORMULA.finditer(text):
        latex = match[1] or match[2]
        pieces += [text[at : match.start()], _formula(latex, macros or {}) if latex else "$"]
        at = match.end()
    return Markup().join([*pieces, text[at:]])


def _formula(latex: str, macros: Mapping[str, str]) -> Markup:
    """latex2mathml's own writer undoes its escaping, so its tree is written out here.

    A formula that it cannot read, or that has a command which nobody has declared, is shown as its source.
    """
    source = Markup("<code>${}$</code>").format(escape(latex))
    try:
        tree = convert_to_element(_expanded(latex, macros).replace("{aligned}", "{split}"))
    except Exception:  # its errors share no base class
        return source
    if any(node.tag != "mtext" and COMMAND.match(node.text or "") for node in tree.iter()):
        return source
    for node in tree.iter():
        node.attrib = {name: value for name, value in node.attrib.items() if name in LAYOUT}
        node.text = node.text and ENTITY.sub(lambda match: html.unescape(match[0]), node.text)
        _space_as_tex(node)
    return Markup("<wbr/>".join(tostring(piece, encoding="unicode") for piece in _pieces(tree[0])))


def _expanded(latex: str, macros: Mapping[str, str]) -> str:
    """The formula behind definitions of the paper's macros, which latex2mathml then expands."""
    definitions = []
    for name, body in macros.items():
        command, arguments = name.removeprefix("\\"), max(re.findall(r"#(\d)", body), default="0")
        definitions.append(rf"\newcommand{{\{command}}}[{arguments}]{{{body}}}")
    return "".join([*definitions, latex])


def _pieces(row: Element) -> list[Element]:
    """A browser does not break a formula, so it is split after each sum or relation outside brackets."""
    pieces, depth = [Element("math")], 0
    for node in row:
        pieces[-1].append(node)
        if node.tag == "mo":
            depth += (node.text in OPENING) - (node.text in CLOSING)
            if node.text in BREAKS and not depth and node is not row[-1]:
                node.set("form", "infix")
                pieces.append(Element("math"))
    return pieces


def _space_as_tex(node: Element) -> None:
    if node.tag == "mo" and node.text in ("/", "|"):
        node.attrib |= {"lspace": "0", "rspace": "0"}
    elif node.tag == "mo" and node.text == "*":
        node.text = "∗"
    elif node.tag == "mi" and node.text in ("ln", "log", "exp"):
        node.tag, node.attrib = "mo", {"lspace": "0.17em", "rspace": "0.1em"}
