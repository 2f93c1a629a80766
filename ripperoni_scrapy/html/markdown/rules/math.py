"""Math in any of its renderings becomes TeX between dollars, once."""

import re

from turbohtml import Element, Node, Text

from ripperoni_scrapy.html.elements import HEADING_SELECTOR, child_elements, classes_of, parent_of, words_of
from ripperoni_scrapy.html.markdown.marks import verbatim
from ripperoni_scrapy.html.markdown.rules.mathml import to_tex
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.printable import printable

_WRAPPERS = ".katex, .katex-display, .mwe-math-element, mjx-container, math-renderer"
_MATHJAX_OUTPUT = (
    *("MathJax_Preview", "MathJax", "MathJax_Display", "MathJax_SVG", "MathJax_SVG_Display", "MathJax_CHTML"),
    "MJXc-display",
)
_TEX_HOLDERS = ("math", "arithmatex", "math-container", "js-inline-math", "js-display-math")
_TEX_IMAGES = (
    "latex",
    "math",
    "tex",
    "mwe-math-fallback-image-inline",
    "ql-img-inline-formula",
    "formulaInl",
    "formulaDsp",
)
_TEX_IN_ATTRIBUTE = ("math-inline", "math-block", "math-display", "ztext-math", "ql-formula")
_EQUATION_TABLES = (
    "ltx_eqn_table",
    "ltx_equation",
    "ltx_equationgroup",
    "equation",
    "eqnarray",
    "numblk",
    "disp-formula",
)
_EQUATION_NUMBER = re.compile(r"\(?([A-Z]?[\d.]+[a-z]?)\)?")
_DELIMITED = re.compile(
    r"""(?=[$\\])(?:
        \$\$(?P<dollars>.{1,5000}?)\$\$
      | \\\[(?P<brackets>.{1,5000}?)\\\]
      | (?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.{1,5000}?\\end\{(?P=name)\})
      | \\\((?P<parentheses>.{1,1000}?)\\\)
      | (?<![\\\w$])\$(?P<dollar>[^\s$](?:[^$]{0,300}[^\s$\\])?)\$(?![\w$]) )""",
    re.DOTALL | re.VERBOSE,
)
_TEX_COMMAND = re.compile(r"\\[a-zA-Z]{2}|[_^]\{|\w\^\w|\b[a-zA-Z]_\w\b|\b[a-zA-Z] ?[=<>+] ?\w")
_TEX_COMMENT = re.compile(r"(?<!\\)%.*\n?")
_READS_AS_MARKUP = re.compile(r"<(?=[A-Za-z/!?])|\](?=[(\[])")


def normalize(tree: Tree) -> None:
    if scripts := tree.select("script[type^='math/tex' i]"):
        for rendering in tree.with_class(_MATHJAX_OUTPUT):
            rendering.extract()
        for script in scripts:
            _replace(script, script.text, display="display" in (script.attr("type") or ""))
    for table in tree.with_class(_EQUATION_TABLES, template="table{}"):
        _join_equations(table)
    for holder in tree.with_class(_TEX_IN_ATTRIBUTE, template="{}:is([data-math], [data-tex], [data-value])"):
        tex = holder.attr("data-math") or holder.attr("data-tex") or holder.attr("data-value") or ""
        _replace(holder, tex, display=holder.tag == "div")
    for formula in tree.select_by_tag("math"):
        _replace_mathml(formula)
    for image in tree.with_class(_TEX_IMAGES, template="img{0}[alt], div{0} > p > img[alt]"):
        _replace_image(image)
    for holder in tree.with_class(_TEX_HOLDERS):
        _convert_delimited(holder, trusted=True)
    _convert_delimited(tree.root, trusted=tree.typesets_math)


def _replace_mathml(formula: Element) -> None:
    """Replace a <math> element with its TeX, together with the outermost wrapper that a renderer put around it."""
    wrapper = formula
    while parent := parent_of(wrapper):
        outer = parent.closest(_WRAPPERS)
        if not outer:
            break
        wrapper = outer
    display = (
        formula.attr("display") == "block" or wrapper.has_class("katex-display") or wrapper.attr("display") == "true"
    )
    _replace(wrapper, _tex_of(formula), display=display)


def _replace_image(image: Element) -> None:
    """Replace the picture of a formula with the TeX in its alt text."""
    tex = (image.attr("alt") or "").strip()
    if delimited := _DELIMITED.fullmatch(tex):
        tex = _tex_in(delimited)
    _replace(image, tex.strip("$"), display=classes_of(image) in ([], ["formulaDsp"]))


def _tex_in(match: re.Match[str]) -> str:
    """Return the TeX in a match of `_DELIMITED`, whichever delimiters it has."""
    return match[match.lastgroup or 0]


def _join_equations(table: Element) -> None:
    """Replace a table that only aligns and numbers formulas with one displayed formula."""
    rows: list[tuple[list[str], str]] = []
    for row in table.select("tr"):
        terms = []
        number = ""
        for cell in child_elements(row):
            formulas = cell.select("math")
            formula_text = "".join(formula.text for formula in formulas)
            holds_only_formulas = "".join(cell.text.split()) == "".join(formula_text.split())
            if holds_only_formulas:
                if formulas:
                    terms.append(" ".join(map(_tex_of, formulas)))
            elif match := _EQUATION_NUMBER.fullmatch(words_of(cell)):
                number = match[1]
            else:
                table.attrs["role"] = "presentation"
                return
        if terms:
            rows.append((terms, number))
    if len(rows) == 1:
        terms, number = rows[0]
        tag = rf" \tag{{{number}}}" if number else ""
        _replace(table, " ".join(terms) + tag, display=True)
    elif rows:
        lines = []
        for terms, number in rows:
            label = rf" \qquad ({number})" if number else ""
            lines.append(" &".join(terms) + label)
        _replace(table, r"\begin{aligned} " + r" \\ ".join(lines) + r" \end{aligned}", display=True)


def _tex_of(formula: Element) -> str:
    """Return a formula's TeX without an outer `\\displaystyle` or `\\textstyle` group."""
    tex = _source_of(formula).strip()
    if styled := re.fullmatch(r"\{\\(?:display|text)style\b(.*)\}", tex, re.DOTALL):
        return styled[1]
    return tex


def _source_of(formula: Element) -> str:
    """Return the TeX that a <math> element carries, or else a translation of its MathML."""
    annotation = formula.select_one("annotation[encoding*=tex i]")
    if annotation:
        return annotation.text
    return formula.attr("alttext") or to_tex(formula)


def _convert_delimited(scope: Element, *, trusted: bool) -> None:
    """Find TeX that a script would have typeset. Where nothing says that the page has any, it must look like TeX."""
    text = scope.text
    openers = ("\\(", "\\[", "\\begin{", "$" if trusted else "$$")
    if not any(opener[0] in text and opener in text for opener in openers):  # one character is found far sooner
        return
    if not any(_is_math(match, trusted) for match in _DELIMITED.finditer(text)):
        return
    for node in [node for node in scope.descendants if type(node) is Text and ("$" in node.data or "\\" in node.data)]:
        parent = parent_of(node)
        if parent is None or parent.closest("pre, code, kbd, samp, tt"):
            continue
        pieces: list[Node] = []
        data = node.data
        end = 0
        for match in _DELIMITED.finditer(data):
            if _is_math(match, trusted):
                display = match.lastgroup in ("dollars", "brackets", "environment")
                pieces += Text(data[end : match.start()]), _formula(_tex_in(match), parent, display)
                end = match.end()
        if pieces:
            node.replace_with(*pieces, Text(data[end:]))


def _is_math(match: re.Match[str], trusted: bool) -> bool:
    if trusted:
        return True
    return match.lastgroup not in ("dollar", "environment") and bool(_TEX_COMMAND.search(match[0]))


def _replace(element: Element, tex: str, *, display: bool) -> None:
    if parent := parent_of(element):
        element.replace_with(_formula(printable(tex), parent, display))


def _formula(tex: str, parent: Element, display: bool) -> Node:
    """Return a node that writes the TeX between dollars, as a block if `display` is set and `parent` allows one."""
    # A "%" on the last line is kept: with no line to end, it is more likely a percent sign than a comment.
    earlier_lines, newline, last_line = tex.rpartition("\n")
    tex = _TEX_COMMENT.sub("", earlier_lines + newline) + last_line
    # TeX ignores spaces, so one after "<" or "]" keeps a formula from being read as a tag or a link.
    tex = _READS_AS_MARKUP.sub(r"\g<0> ", " ".join(tex.split()))
    if not tex:
        return Text("")
    if not display or parent.closest(f"td, th, a, {HEADING_SELECTOR}"):
        return verbatim(f"${tex}$")
    if re.match(r"[-+*#>=|:`~]|\d+[.)] ", tex):
        tex = "{}" + tex  # the line must not start a Markdown block
    return Element("div", None, [verbatim(f"$$\n{tex}\n$$")])
