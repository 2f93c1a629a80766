"""Recognize links that do something when they are requested, such as log out, delete or add to a cart.

Without a login a request can change little, so a link acts only on strong signs. With one, a verb is enough.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ripperoni_scrapy.classify.addresses import Address, address_of, is_token
from ripperoni_scrapy.urls import parameters_of

_LOG_OUT = (
    r"(?:log|sign)[ _-]?(?:out|off)|abmelden|ausloggen|(?:se )?d[ée]connect\w+|d[ée]connexion|cerrar[ _-]sesi[oó]n"
    r"|desconectar\w*|salir|sair|terminar sess[ãa]o|esci|disconnetti\w*|uitloggen|afmelden|wyloguj(?: się)?|logga[ -]ut"
    r"|logg[ -]ut|log[ -]ud|kirjaudu ulos|odhlásit(?: se)?|çıkış(?: yap)?"
    r"|выйти|выход|вийти|ログアウト|退出(?:登录)?|登出|注销|로그아웃"
)
_CHANGE = (
    r"edit|delete|destroy|remove|revert|rollback|undo|restore|purge|unlock|un(?:subscribe|watch|follow)|opt[ _-]?out"
    r"|add[ _-]?to[ _-]?(?:cart|basket|bag|wishlist|compare)|bearbeiten|l(?:ö|oe)schen|entfernen|abbestellen"
    r"|hinzuf(?:ü|ue)gen|in den warenkorb|modifier|[ée]diter|supprimer|ajouter(?: au panier)?|se d[ée]sabonner|editar"
    r"|eliminar|borrar|excluir|a[ñn]adir al carrito|modifica|elimina|bewerken|verwijderen|edytuj|usuń|править"
    r"|редактировать|удалить|в корзину|編集|削除|编辑|删除|편집|삭제"
)
_ALSO_NOUNS = (
    r"add|del|new|create|change|update|submit|cancel|trash|lock|move|mark|subscribe|watch|follow|(?:up|down)?vote|checkout"
    r"|(?:un|dis)?like|flag|(?:un)?publish|approve|reject|toggle|reply|quote|comment|register"
    r"|(?:log|sign)[ _-]?(?:in|up)"
)
"""These verbs name so many pages that they count only on a button."""
_ANY = f"{_LOG_OUT}|{_CHANGE}|{_ALSO_NOUNS}"
_OBJECT = r"(?:post|page|item|comment|account|user|entry|file|order|subscription|topic|thread|all|read)s?"

_VERB = re.compile(rf"[_+]?(?:{_OBJECT}[._-]?)?(?P<verb>{_ANY})(?:[_-]?{_OBJECT}){{0,2}}")
_CHANGES = re.compile(f"{_LOG_OUT}|{_CHANGE}")
_LOGS_OUT = re.compile(rf"\W*+(?:{_LOG_OUT})(?: [(\[].*)?\W*", re.IGNORECASE)
_LOGS_IN = re.compile(r"(?:log|sign)[ _-]?(?:in|on)")
_BUTTON = re.compile(
    rf"\W*+(?:(?P<verb>{_ANY})(?: (?:from |to )?(?:this|my) \w+| (?:the|source|now|{_OBJECT}))*+(?: [(\[].*)?\W*|\w?)",
    re.IGNORECASE,
)
_COMMAND = re.compile(rf"(?:action|act|do|op|task|mode|func|sa|cmd|veaction)=(?:\w+[._/-])?(?:{_ANY})(?:[_-].*)?")
_VERB_AS_NAME = re.compile(rf"(?:{_LOG_OUT}|{_CHANGE})(?:[_-]\w+)?")
_CSRF_NAME = re.compile(
    r"(?:.*[_-]|wp)?nonce|.*[cx]srf.*|sesskey|sectok|form_?key|formhash|sesc|(?:authenticity)?_token"
)
_POINTS_AT_SOMETHING = re.compile(r" (?:this|my) ")
_CART = re.compile(r"cart|basket|bag|wishlist|warenkorb|panier|carrito")
_ADMIN = re.compile(r"(?:\w+-)?admin(?:istrator)?|adm|backend")
_ID = re.compile(r"(?!(?:19|20)\d\d$|0\d$)\d+")
_ID_OR_SLUG = re.compile(rf"^(?>.*[_-]|){_ID.pattern}")
_SCRIPTS = (".php", ".asp", ".aspx", ".jsp", ".cgi")
_TOPICS_IN_A_MENU = 3
_MOST_WORDS_ON_A_BUTTON = 3


class Link(NamedTuple):
    url: str
    label: str
    is_in_content: bool = False
    is_code: bool = False
    menu: Sequence[str] = ()
    """These are the URLs of the list that the link stands in."""


@lru_cache(maxsize=8192)
def may_act(url: str, label: str = "") -> bool:
    """Test quickly for a verb, which most links lack."""
    address = address_of(url)
    if _verbs_in(address) or _is_admin_page(address) or acts_by_url(url):
        return True
    return _verb_on(label) is not None or _is_labelled_with_its_verb(url, label)


def acts_by_url(url: str) -> bool:
    """Judge a URL that no link describes, such as the target of a redirect."""
    address = address_of(url)
    if _is_command(address):
        return True
    return len(address.segments) == 1 and logs_out(Link(url, ""))


def acts(link: Link) -> bool:
    """Return whether the link acts even for a visitor who is not logged in."""
    address = address_of(link.url)
    if _is_command(address):
        return True
    if link.is_code:
        return False
    if logs_out(link):
        return not _reads_as_topic(link)
    if _is_static(address):
        return False
    verbs = _verbs_in(address)
    if not verbs:
        return bool(address.options) and _CHANGES.fullmatch(_verb_on(link.label) or "") is not None
    names_record = _names_record(address, _ID)
    if not _BUTTON.fullmatch(link.label):
        return names_record and _is_terse(link.label) and any(map(_CHANGES.fullmatch, verbs))
    path_has_object = any(_CHANGES.fullmatch(segment.lstrip("_")) for segment in address.segments[:-1])
    label_has_object = _POINTS_AT_SOMETHING.search(link.label) is not None
    return names_record or path_has_object or label_has_object


def acts_with_login(link: Link) -> bool:
    """Return whether the link may act for a visitor who is logged in."""
    address = address_of(link.url)
    if logs_out(link):
        return True
    if link.is_code or _is_static(address):
        return False
    if _names_log_out(address):  # a manual's entry is seldom a script, and has others beside it or a longer label
        return address.path.endswith(_SCRIPTS) and _is_terse(link.label) and not _peers_of(link)
    if _is_labelled_with_its_verb(link.url, link.label):
        return True
    if not _verbs_in(address):
        return not link.is_in_content and _is_admin_page(address)
    if _BUTTON.fullmatch(link.label) or not link.is_in_content:
        return True
    return _is_terse(link.label) and _names_record(address, _ID_OR_SLUG)


def logs_out(link: Link) -> bool:
    """Return whether the link may end the session. A manual's page about logging out does not."""
    address = address_of(link.url)
    is_labelled = _LOGS_OUT.fullmatch(link.label) is not None
    if link.is_code or not (is_labelled or _names_log_out(address)):
        return False
    # A manual has pages on logging in and on logging out, where a live site offers just one of them.
    if any(map(_LOGS_IN.fullmatch, _peers_of(link))):
        return False
    if _is_static(address):
        return is_labelled and not link.is_in_content and len(_peers_of(link)) < _TOPICS_IN_A_MENU
    if not _names_log_out(address):
        return bool(address.parameters) or not (link.is_in_content or _is_among_topics(link))
    return is_labelled or not link.label or not link.is_in_content or address.segments == [_name_of(address)]


def _is_terse(label: str) -> bool:
    return label.count(" ") < _MOST_WORDS_ON_A_BUTTON


def _is_admin_page(address: Address) -> bool:
    return any(map(_ADMIN.fullmatch, address.segments))


def _reads_as_topic(link: Link) -> bool:
    """Return whether a link that says "log out" is an entry in a manual's table of contents."""
    if not _is_among_topics(link):
        return False
    is_named_like_a_command = link.label.islower()
    return link.is_in_content or is_named_like_a_command


def _is_among_topics(link: Link) -> bool:
    is_in_a_folder = len(address_of(link.url).segments) > 1 or link.is_in_content
    return is_in_a_folder and len(_peers_of(link)) >= _TOPICS_IN_A_MENU


def _peers_of(link: Link) -> list[str]:
    """Return the names of the other pages in the link's menu that lie in its folder."""
    folder = _folder_of(address_of(link.url))
    others = (address_of(url) for url in link.menu if url != link.url)
    return [_name_of(other) for other in others if _folder_of(other) == folder]


def _name_of(address: Address) -> str:
    """Return the last word of the path, or of the one parameter that names the page."""
    if len(address.parameters) == 1 and not address.segments:
        return re.split("[=/]", next(iter(address.parameters)))[-1]
    return address.segments[-1] if address.segments else ""


def _folder_of(address: Address) -> list[str]:
    return address.segments[:-1]


def _names_log_out(address: Address) -> bool:
    return _LOGS_OUT.fullmatch(_name_of(address).removeprefix("user")) is not None


def _is_command(address: Address) -> bool:
    """Return whether the URL carries a verb as a parameter, a token against forgery, or a change to a cart."""
    names = [name.lower() for name in address.parameters.values()]
    if any(map(_COMMAND.fullmatch, address.parameters)) or any(map(_VERB_AS_NAME.fullmatch, names)):
        return True
    if any(map(_CSRF_NAME.fullmatch, names)):
        return True
    if _verbs_in(address) and any(name.endswith("token") for name in names):
        return True
    for place, segment in enumerate(address.segments[:2]):
        if not _CART.fullmatch(segment):
            continue
        next_segment = address.segments[place + 1 : place + 2]
        if any(map(_VERB.fullmatch, next_segment + names)):
            return not _is_static(address)
    return False


def _verbs_in(address: Address) -> list[str]:
    """Return the verbs in the path, as in /notes/3/delete and /delete/3. Only near its end may one be a noun too."""
    near_end = map(_VERB.fullmatch, [*address.segments[-2:], _name_of(address)])
    earlier = [segment.lstrip("_") for segment in address.segments[:-2]]
    return [match["verb"] for match in near_end if match] + list(filter(_CHANGES.fullmatch, earlier))


def _is_labelled_with_its_verb(url: str, label: str) -> bool:
    """Test for a link such as "Mark all as read" to /mark/forum/4/, which has that verb as a folder, and an id."""
    segments = address_of(url).segments
    first_word = label.partition(" ")[0].lower()
    if first_word not in segments or not _VERB.fullmatch(first_word):
        return False
    return any(map(_ID_OR_SLUG.fullmatch, segments))


def _verb_on(label: str) -> str | None:
    button = _BUTTON.fullmatch(label)
    if button and button["verb"]:
        return button["verb"].lower()
    return None


def _names_record(address: Address, id_pattern: re.Pattern[str]) -> bool:
    """Return whether the URL has an id or a token, near the end of its path or as a parameter's value."""
    all_values = (pair.partition("=")[2] for pair in address.parameters)
    values = [value for value in all_values if value not in address.edition]
    return any(id_pattern.fullmatch(word) or is_token(word) for word in address.segments[-2:] + values)


def _is_static(address: Address) -> bool:
    return address.url.endswith((".html", ".htm")) and not address.parameters


def without_tokens(url: str) -> str:
    """Mask the values that may be secret, so that the URL can be shown."""
    for name, value in parameters_of(url):
        if _CSRF_NAME.fullmatch(name.lower()) or name.lower().endswith("token") or is_token(value.lower()):
            url = url.replace(f"{name}={value}", f"{name}=*")
    return url
