"""LaTeX mathematics as MathML, which browsers typeset with no script and no network."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from stepreg.document.tex import with_words
from stepreg.errors import InputError

UPRIGHT = re.compile(r"\\(?:mathrm|operatorname)\{([A-Za-z]+)\}")
#: The converter's accents, and the ones that a maths font draws at the size of a letter.
ACCENTS = {"^": "ˆ", "¯": "¯", "~": "˜"}
#: After one of these, a minus sign belongs to the number that follows it.
BEFORE_A_SIGN = set("([{=≈<>≤≥≠∼×·⋅,;±")
FUNCTIONS = {"ln", "log", "exp", "min", "max"}


@lru_cache(maxsize=8192)
def mathml(latex: str, display: bool = False) -> str:
    """A `<math>` element. With `display`, fractions and sums have their full size.

    >>> mathml("b_1")
    '<math><msub><mi>b</mi><mn>1</mn></msub></math>'
    >>> mathml(r"\\begin{aligned} a &= 1 \\\\ b &= 2 \\end{aligned}").count("<mtr>")
    2
    """
    root = _converted(latex)
    for parent in reversed(list(root.iter())):
        parent[:] = [_unwrapped(child) for child in parent]
        _set_as_tex_would(parent)
    root.attrib = {"displaystyle": "true"} if display else {}
    return tostring(root, encoding="unicode", method="html")


def _converted(latex: str) -> Element:
    """Words are kept back from the converter, which would take some of them for markup."""
    kept: list[tuple[str, str]] = []

    def keep(words: str, tag: str = "mtext") -> str:
        kept.append((tag, words.replace(" ", "\N{NO-BREAK SPACE}")))
        return rf"{{\text{{kept{len(kept) - 1}}}}}"

    root = _parsed(UPRIGHT.sub(lambda name: keep(name[1], "mi"), with_words(latex, keep)), latex)
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
        if number := re.fullmatch(r"kept(\d+)", element.text or ""):
            element.tag, element.text = kept[int(number[1])]
            element.attrib = {"mathvariant": "normal"} if element.tag == "mi" else {}
    return root


def _parsed(source: str, as_written: str) -> Element:
    source = source.replace("{aligned}", "{align*}")  # The converter knows only the second name.
    try:
        return convert_to_element(source.strip() or "{}")
    except Exception as error:  # The converter's errors have no narrower class in common.
        message = f"Cannot typeset the mathematics '{as_written}'. Check its braces and commands."
        raise InputError(message) from error


def _unwrapped(element: Element) -> Element:
    """A row of one thing is that thing, unless it is an operator that the row keeps unspaced."""
    lone = element.tag == "mrow" and len(element) == 1 and not element.attrib
    return element[0] if lone and element[0].tag != "mo" else element


def _set_as_tex_would(parent: Element) -> None:
    if parent.tag == "mover" and parent[-1].text in ACCENTS:
        parent.set("accent", "true")
        parent[-1].text, parent[-1].attrib = ACCENTS[parent[-1].text], {"stretchy": "false"}
    if parent.tag == "msup" and parent[-1].text == "′":  # The font's prime is already raised.
        parent.tag = "mrow"
    for before, element in zip([None, *parent], parent, strict=False):
        _space(element, before)
    if parent.tag == "mrow":
        _set_functions_apart(parent)


def _set_functions_apart(row: Element) -> None:
    """A thin space parts a function's name from its neighbours: p ln n, and not plnn."""
    for place in range(len(row) - 1, 0, -1):
        pair = row[place - 1 : place + 1]
        spaced = any(each.tag in ("mo", "mspace") for each in pair)
        if not spaced and any(_is_a_function(each) for each in pair):
            row.insert(place, Element("mspace", width="0.167em"))


def _is_a_function(element: Element) -> bool:
    name = element[0] if element.tag == "msub" else element
    return name.tag == "mi" and name.text in FUNCTIONS


def _space(element: Element, before: Element | None) -> None:
    sign = element.text or ""
    if element.tag == "mi" and sign in (":", ";"):
        element.tag = "mo"
    elif element.tag == "mi" and sign == "~":
        element.tag, element.text = "mo", "∼"
    elif sign == "*":  # The star of t* is raised by its superscript, so it starts on the axis.
        element.tag, element.text = "mi", "∗"
    elif element.tag == "mi" and re.fullmatch("[Α-Ω]", sign):
        element.set("mathvariant", "normal")
    elif element.tag == "mo" and (sign in "|/⊤∂" or (sign in "−+" and _starts_a_number(before))):
        element.attrib |= {"lspace": "0", "rspace": "0"}


def _starts_a_number(before: Element | None) -> bool:
    return before is None or (before.tag == "mo" and before.text in BEFORE_A_SIGN)
