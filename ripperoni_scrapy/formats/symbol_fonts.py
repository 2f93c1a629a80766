"""Read text that is set in a font of symbols, where the code of "m" draws "µ". An unknown symbol leaves a mark."""

_UNKNOWN = "\ufffd"
_PRIVATE_PAGE = 0xF000
_SYMBOL = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…│─↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
    0xF1: "〉∫",
}
_WINGDINGS = {
    0x20: " ✏✂✁",
    0x28: "☎✆✉",
    0x45: "☜☞☝☟✋☺😐☹",
    0x6C: "●❍■□◻❑❒⬧⧫◆❖⬥⌧",
    0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
    0x9E: "·•▪○",
    0xA7: "▪☐",
    0xAB: "★",
    0xD8: "➢",
    0xDF: "←→↑↓↖↗↙↘←→↑↓",
    0xEF: "⇦⇨⇧⇩⬄⇳",
    0xFB: "✗✓☒☑",
}
_WINGDINGS_2 = {0x20: " ", 0x4F: "✗✓☒☑☒☒", 0xA3: "☐"}
_FONTS = {
    name: {first + step: character for first, run in runs.items() for step, character in enumerate(run)}
    for name, runs in (("symbol", _SYMBOL), ("wingdings", _WINGDINGS), ("wingdings2", _WINGDINGS_2))
}


def is_symbol_font(name: str) -> bool:
    return _key(name) in ("symbol", "webdings") or _key(name).startswith("wingdings")


def symbol_text(text: str, font: str) -> str:
    """Return what the text shows. A program may have moved its codes up to a page for private use."""
    table = _FONTS.get(_key(font), {})
    shown = []
    for character in text:
        code = ord(character)
        is_private = code >> 8 == _PRIVATE_PAGE >> 8
        is_own = is_private or (code <= 0xFF and is_symbol_font(font) and not character.isspace())
        shown.append(table.get(code & 0xFF, _UNKNOWN) if is_own else character)
    return "".join(shown)


def _key(name: str) -> str:
    return name.lower().replace(" ", "").removesuffix("-regular").removesuffix("mt")
