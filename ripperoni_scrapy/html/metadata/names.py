"""Get the names out of a byline, without its label, job titles, dates and buttons."""

import re
from collections.abc import Iterator

BY = (
    r"(?:(?:written|posted|published|words|story|article|text|authored|submitted|started|created) )?by\b"
    r"|authors?(?:\(s\))? ?:|authors?$|(?:geschrieben |verfasst )?von\b|autor(?:in|a|e)? ?:|auteur ?:"
    r"|(?:écrit |publié )?par\b|(?:escrito |publicado )?por\b|(?:geschreven )?door\b|scritto da\b|автор ?:|作者 ?[:：]"
)
_LABEL = re.compile(
    rf"^\W*(?:{BY}|about(?: the author)?\b|(?:view )?(?:all|more) (?:posts )?(?:by|from)\b)\W*", re.IGNORECASE
)
_END = re.compile(
    r" [-–—/] |[|•·»(\[]| @|\b(?:follow|subscribe|share|updated|published|posted|last|reviewed|edited|view)\b"
    r"| (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d",
    re.IGNORECASE,
)
_END_IN_TEXT = re.compile(r" (?:on|in|at|am|le|is|for|from)\b| \d")
_COMMA = re.compile(r" ?[,;] ?(?:and |& )?")
_AND = re.compile(r" (?:and|und|et|&) ")
JOB = re.compile(
    r"\b(?:(?:senior|staff|chief|contributing|managing|associate|deputy|executive|freelance|guest|lead|content"
    r"|marketing|product|software|news|technical|digital|political) ){0,3}"
    r"(?:editor|writer|reporter|correspondent|contributor|columnist|journalist|manager|director|engineer|developer"
    r"|specialist|analyst|strategist|consultant|(?:co-?)?founder|president|officer"
    r"|head of|ceo|cto|vp|redakteur(?:in)?)\b",
    re.IGNORECASE,
)
_NOT_A_NAME = re.compile(
    r"https?:|www\.|\S@|[{}<>?!:]|^\W*$|^[\d\W]+$"
    r"|\b(?:comments?|min read|read more|ago|sign (?:in|up)|log ?in|profile|posts)\b"
    r"|^(?:the |topic )?(?:authors?|unknown|null|undefined|none|name|bio|more|home|on|in|at|am|vom|le|el|autor\w*)$",
    re.IGNORECASE,
)
_DEGREE = re.compile(r"(?:[A-Z]\.?){2,5}®?|Ph\.?D\.?")
_MOST_WORDS = 6
_LONGEST_BYLINE = 300


def names_in(byline: str, *, is_declared: bool = False) -> list[str]:
    """Return the names in a byline.

    A declared author is no sentence, so its prepositions and numbers stay: "Department for Transport".
    """
    text = _LABEL.sub("", byline[:_LONGEST_BYLINE])
    text = _END.split(text, maxsplit=1)[0]
    if not is_declared:
        text = _END_IN_TEXT.split(text, maxsplit=1)[0]
    names: list[str] = []
    for part in _parts_of(text):
        job = JOB.search(part)
        if job and names:
            break
        if job and len(part[: job.start()].split()) > 1:
            names.append(part[: job.start()].strip())
            break
        name = part.strip(" ,:;-–—")
        is_degree = bool(names) and " " in names[-1] and _DEGREE.fullmatch(name) is not None
        if name and not is_degree:
            names.append(name)
    return [name for name in names if len(name.split()) <= _MOST_WORDS and not _NOT_A_NAME.search(name)]


def _parts_of(text: str) -> Iterator[str]:
    for listed in _COMMA.split(text):
        joined = _AND.split(listed)
        is_firm = not any(" " in part.strip() for part in joined)  # Clay & Sons
        if is_firm:
            yield listed
        else:
            yield from joined
