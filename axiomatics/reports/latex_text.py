"""Unicode text as LaTeX that pdflatex sets with the AMS fonts and Latin Modern alone."""

import re
import unicodedata


def _table(entries: str) -> dict[str, str]:
    return {entry[0]: entry[1:] for entry in entries.split()}


_TEXT = _table(r"""
    \\textbackslash{} {\{ }\} $\$ &\& #\# %\% _\_ ^\textasciicircum{} ~\textasciitilde{} <\textless{}
    >\textgreater{} |\textbar{} "\textquotedbl{} `\textasciigrave{} [{[} ]{]} –-- —--- ‘` ’' “`` ”''
    …\dots{} •\textbullet{} °\textdegree{} §\S{} ¶\P{} †\dag{} ‡\ddag{} ©\copyright{} £\pounds{} €\texteuro{}
    «\guillemotleft{} »\guillemotright{} „\quotedblbase{} ¿\textquestiondown{} ¡\textexclamdown{}
    ½\textonehalf{} ¼\textonequarter{} ¾\textthreequarters{} ‰\textperthousand{}
""") | {"\N{NO-BREAK SPACE}": "~", "\N{THIN SPACE}": r"\,", "\N{NARROW NO-BREAK SPACE}": r"\,"}

_MATH = _table(r"""
    ∀\forall ∃\exists ∄\nexists ¬\neg ∧\wedge ∨\vee ⊤\top ⊥\bot ⊢\vdash ⊨\models ∴\therefore ∎\blacksquare
    →\rightarrow ←\leftarrow ↔\leftrightarrow ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ↦\mapsto ↑\uparrow
    ↓\downarrow ⟶\longrightarrow ⟹\Longrightarrow ⟺\Longleftrightarrow ↗\nearrow ↘\searrow
    ≤\leq ≥\geq ≠\neq ≈\approx ≡\equiv ≅\cong ∼\sim ≁\nsim ≪\ll ≫\gg ≺\prec ≻\succ ⪯\preceq ⪰\succeq
    ≼\preccurlyeq ⊑\sqsubseteq ⊏\sqsubset ∝\propto ≔\mathrel{:=} ∣\mid ‖\| ∥\parallel
    ∈\in ∉\notin ∋\ni ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ⊊\subsetneq ∪\cup ∩\cap ∖\setminus ∅\emptyset
    −- ·\cdot ⋅\cdot ×\times ÷\div ±\pm ∓\mp ∘\circ ∗\ast √\surd ∞\infty ∑\sum ∏\prod ∫\int ∂\partial ∇\nabla
    ⋯\cdots ⟨\langle ⟩\rangle ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil ′{}' ″{}'' ‴{}''' ℓ\ell
    ℝ\mathbb{R} ℕ\mathbb{N} ℤ\mathbb{Z} ℚ\mathbb{Q} ✓\checkmark ✔\checkmark ✗\times ✘\times □\square
    ■\blacksquare ●\bullet ○\circ ★\bigstar ▲\blacktriangle ▼\blacktriangledown
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu
    µ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega
    Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
""")
#: The accented Latin letters that the T1 encoding has.
_LETTER = re.compile(r"(?![ĦħĸĿŀŉŦŧ])[À-ÖØ-öø-žȘ-ț]")
_SCRIPTS = {"<sub>": "_", "<super>": "^"}


def escape(text: str) -> str:
    """LaTeX that shows this text. A character that the fonts lack is shown as its code point."""
    # Two hyphens, commas or apostrophes in a row would be set as one sign.
    pieces = re.split(r"(?<=-)(?=-)|(?<=,)(?=,)|(?<=')(?=')", unicodedata.normalize("NFC", text))
    return "{}".join("".join(map(_character, piece)) for piece in pieces)


def formula(tex: str) -> str:
    """An author's TeX formula, with its Unicode signs spelt as commands."""

    def spell(match: re.Match[str]) -> str:
        signs = _mathematical(match[0])
        return rf"\ensuremath{{{signs}}}" if signs else rf"\text{{{_character(match[0])}}}"

    return re.sub(r"[^\x00-\x7f]", spell, tex)


def _character(character: str) -> str:
    if character in _TEXT:
        return _TEXT[character]
    if character.isspace():
        return " "
    if " " < character <= "~" or _LETTER.match(character):
        return character
    if signs := _mathematical(character):
        return rf"\ensuremath{{{signs}}}"
    return rf"{{[}}U+{ord(character):04X}{{]}}"


def _mathematical(character: str) -> str | None:
    position, _, code = unicodedata.decomposition(character).partition(" ")
    if position in _SCRIPTS and " " not in code:
        base = chr(int(code, 16))
        if base.isascii() or base in _MATH:
            return f"{{}}{_SCRIPTS[position]}{{{_MATH.get(base, base)}}}"
    return _MATH.get(character)
