"""Numbers as people and spreadsheets write them: 0.25, 0,25, 1/4, 25%, 1e-3, 10 000, 1,234.5, (2.25)."""

import re

_PLAIN = re.compile(r"[+-]?(?:\d+([.,])?\d*|([.,])\d+)(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?")
_TWO_WAYS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_ACCOUNTING = re.compile(r"\(\s*([\d.,][^()/]*?)\s*\)|([\d.,][^/]*)-")  # (1/4) is more likely a quarter
_ASCII = str.maketrans("−–０１２３４５６７８９．，＋－／％（）", "--0123456789.,+-/%()")


class Numerals:
    """Reads one file's numbers, and learns from them which decimal mark the file uses."""

    def __init__(self) -> None:
        self.marks: set[str] = set()

    def read(self, text: str) -> float:
        """Raises ValueError if the text is no number. A lone mark is taken as the decimal one."""
        if match := _PLAIN.fullmatch(text):
            if (mark := match[1] or match[2]) and mark not in self.marks and not reads_two_ways(text):
                self.marks.add(mark)
            return float(text.replace(",", "."))
        if (plain := signed(text)) != text:
            return self.read(plain)
        if match := _GROUPED.fullmatch(text):
            self.marks.update(match[2] or "")
            return float(text.replace(match[1], "").replace(",", "."))
        if text.count("%") == 1 and text.endswith("%"):
            return self._part(text[:-1]) / 100
        top, _, bottom = text.partition("/")
        if "/" in text and "/" not in bottom and (divisor := self._part(bottom)):
            return self._part(top) / divisor
        raise ValueError(text)

    def settle(self, text: str, default: str | None) -> float | None:
        """The value of a number that reads two ways, by the mark of the whole file; None if that is open."""
        marks = self.marks or set(default or "")
        if len(marks) != 1:
            return None
        text = signed(text)
        return self.read(text) if marks & set(text) else float(re.sub("[.,]", "", text))

    def _part(self, text: str) -> float:
        if text.strip().endswith((")", "-")) or ("," in text and reads_two_ways(text.strip())):  # 1/1,000
            raise ValueError(text)
        return self.read(text.strip())


def signed(text: str) -> str:
    """In ASCII, and with a leading minus in place of an accountant's (2.25) or 2.25-."""
    text = text if text.isascii() else text.translate(_ASCII)
    if text.endswith((")", "-")) and (match := _ACCOUNTING.fullmatch(text)):
        return f"-{match[1] or match[2]}"
    return text


def reads_two_ways(text: str) -> bool:
    """Whether a mark could be decimal or could set off thousands, as in 1,250 and 1.250."""
    return bool(_TWO_WAYS.fullmatch(text.replace("−", "-")))
