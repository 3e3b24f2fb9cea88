"""TeX formulas as MathML, which browsers set with no script and no download."""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from axiomatics.core.errors import InputError

# What the converter calls the environments that it knows by another name, or that only number a formula.
_ENVIRONMENTS = {
    "aligned": "align*",
    "align": "align*",
    "gathered": "matrix",
    "gather": "matrix",
    "gather*": "matrix",
}
_UNSAFE = {"href", "style", "class", "id", "src"}


def mathml(tex: str, display: bool, macros: str = "") -> str:
    """The formula as a `math` element. TeX that would be shown wrongly is refused."""
    shown = " ".join(tex.split())
    bare = re.sub(r"\\[\\{}%]|%.*", "", tex)
    if bare.count("{") != bare.count("}"):
        raise InputError(f"the braces do not match in the formula {shown}")
    source = re.sub(r"\\label\{[^}]*\}|\\nonumber\b|\\notag\b", "", tex)
    source = re.sub(r"\\tag\{([^{}]*)\}", r"\\qquad\\text{(\1)}", source)
    source = re.sub(
        r"(\\begin|\\end)\{(.*?)\}", lambda m: f"{m[1]}{{{_ENVIRONMENTS.get(m[2], m[2])}}}", source
    )
    try:
        element = convert_to_element(f"{macros} {source}", display="block" if display else "inline")
    except Exception as error:  # The converter's errors share no base class, and say all in their names.
        cause = re.sub(r"(?<!^)(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        raise InputError(f"cannot set the formula {shown}: {cause}") from None
    for leaf in element.iter("mi"):
        if re.fullmatch(r"\\[A-Za-z]+", leaf.text or ""):
            raise InputError(f"unknown TeX command {leaf.text} in the formula {shown}")
    element.attrib = {"display": element.attrib["display"]}
    return _serialised(element)


def _serialised(element: Element) -> str:
    """The converter's own output leaves what stands in \\text{...} unescaped."""
    text = unescape(element.text or "")
    if element.tag == "mtext":
        text = re.sub(r"\\([%_&#$])", r"\1", text)
    tag, attributes = element.tag, {k: v for k, v in element.attrib.items() if k not in _UNSAFE}
    # Where the browser's spacing or slant is not TeX's.
    if tag == "mi" and text == ":":
        tag = "mo"
    elif tag == "mi" and re.fullmatch("[Α-Ω]", text):
        attributes.setdefault("mathvariant", "normal")
    elif tag == "mo" and text in ("|", "‖", "/") and "fence" not in attributes:
        attributes |= {"lspace": "0", "rspace": "0", "stretchy": "false"}
    elif tag == "mo" and text.isalpha() and len(text) > 1:
        attributes |= {"lspace": "0.1em", "rspace": "0.1em"}
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{escape(text)}{''.join(map(_serialised, element))}</{tag}>"
