"""Links that do something when they are requested, such as log out, delete or add to a cart. None is ever requested.

A manual's page about `logout` or `DELETE` is a page, so a verb in a URL counts only with its label and its place.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import msgspec

from ripperoni_scrapy.urls import path_and_query

_LOG_OUT = (
    r"(?:log|sign)[ _-]?(?:out|off)|abmelden|ausloggen|(?:se )?d[ée]connect\w+|d[ée]connexion|cerrar[ _-]sesi[oó]n"
    r"|desconectar\w*|salir|sair|terminar sess[ãa]o|esci|disconnetti\w*|uitloggen|afmelden|wyloguj(?: się)?|logga[ -]ut"
    r"|logg[ -]ut|log[ -]ud|kirjaudu ulos|odhlásit(?: se)?|çıkış(?: yap)?"
    r"|выйти|выход|вийти|ログアウト|退出(?:登录)?|登出|注销|로그아웃"
)
_LOG_IN = (
    r"(?:log|sign)[ _-]?(?:in|on)|sign[ _-]?up|register|create[ _-]?account|anmelden|einloggen|registrieren|connexion"
    r"|se connecter|iniciar[ _-]sesi[oó]n|entrar|accedi|inloggen|zaloguj(?: się)?|войти|вход|ログイン|登录|登入|로그인"
)
_CHANGE = (
    r"edit|delete|destroy|remove|trash|revert|rollback|undo|restore|purge|lock|unlock|(?:un)?(?:subscribe|watch|follow)"
    r"|(?:up|down)?vote|checkout|add[ _-]?to[ _-]?(?:cart|basket|bag|wishlist|compare)|bearbeiten|l(?:ö|oe)schen"
    r"|entfernen|abbestellen|in den warenkorb|modifier|[ée]diter|supprimer|ajouter au panier|se d[ée]sabonner|editar"
    r"|eliminar|borrar|excluir|a[ñn]adir al carrito|modifica|elimina|bewerken|verwijderen|edytuj|usuń|править"
    r"|редактировать|удалить|в корзину|編集|削除|编辑|删除|편집|삭제|opt[ _-]?out"
)
_AMBIGUOUS = (
    r"add|del|create|submit|cancel|(?:un|dis)?like|flag|(?:un)?publish|approve|reject|toggle|mark[_-]?(?:all)?[_-]?read"
    r"|hinzuf(?:ü|ue)gen|ajouter"
)
"""Verbs that name so many pages that they count only with something to act on."""
_VERB = f"{_LOG_OUT}|{_LOG_IN}|{_CHANGE}"
_ANY_VERB = f"{_VERB}|{_AMBIGUOUS}"
_CART = r"(?:cart|basket|bag|wishlist|warenkorb|panier|carrito)"

_CONTROL = re.compile(
    rf"\W*(?:{_VERB})(?: (?:from )?(?:this|my) \w+| (?:the|page|post|item|comment|source|account|now))*"
    r"(?: [(\[].*)?\W*",
    re.IGNORECASE,
)
_LOG_OUT_CONTROL = re.compile(rf"\W*(?:{_LOG_OUT})(?: [(\[].*)?\W*", re.IGNORECASE)
_LOG_IN_CONTROL = re.compile(_LOG_IN, re.IGNORECASE)
_ACCOUNT_VERB = re.compile(f"{_LOG_OUT}|{_LOG_IN}|unsubscribe|checkout")
_PLAIN_VERB = re.compile(_VERB)
_VERB_NAME = re.compile(rf"[_+]?({_ANY_VERB})")
_COMPOUND_NAME = re.compile(
    rf"(?:{_CHANGE}|cancel)[_-]?(?:post|page|item|comment|account|user|entry|file|order|subscription)"
    rf"|[a-z]+[_-](?:{_CHANGE})"
)
_TOOL_NAME = re.compile(
    rf"[_+]?(?:{_ANY_VERB}|history|revisions|diff|raw|source|print|talk|backlinks|info|move|rename)"
)
_LOG_OUT_WORD = re.compile(rf"(?<![a-z])(?:user)?(?:{_LOG_OUT})(?![a-z])")
_IDENTIFIER = re.compile(r"[A-Z_ ]+|[a-z_]+|.*\(\)")
_ID = re.compile(r"(?!(?:19|20)\d\d$|0\d$)\d+|(?=.*\d)[0-9a-z]{12,}|[0-9a-f-]{36}")

_CERTAIN_PATH = re.compile(
    rf"/(?:wp-admin/|wp-login\.php|xmlrpc\.php|administrator/index\.php|{_CART}(?:\.\w+)?\?(?:.*&)?(?:{_ANY_VERB})=)"
)
_CERTAIN_QUERY = re.compile(
    rf"(?:^|[&;])(?:(?:action|act|do|op|task|mode|func|sa|veaction)=(?:\w+[._-])?(?:{_ANY_VERB}|reply|quote|comment|prefs)"
    r"(?:[&;_-]|$)|(?:add[_-]to[_-]\w+|remove[_-]\w+|log_?out|delete|unsubscribe|edit)(?:[=&]|$)"
    r"|[\w-]*(?:nonce|csrf|xsrf)[\w-]*=|(?:sesskey|sectok|form_?key|formhash|sesc)=\w|[\w-]*token=[\w.%+/=-]{16}"
    r"|(?:authenticity)?_token=)"
)
_CART_CHANGE = re.compile(rf"/{_CART}/(?:{_ANY_VERB}|change|update|clear|empty)(?:[/.]|$)")
_PRESENTATION = re.compile(r"(?:h?l|lang\w*|locale|v|version|highlight|ref|from|utm_\w+)=|\w+=(?:view|show)$")
_NAMED_PAGE = re.compile(r"(?:title|page|p|topic|name|cmd|id)=\D[^&]*")
_ADMIN = re.compile(r"/(?:admin|administrator|adm|backend)(?:\.php)?(?:/|$)")
_ADMIN_LABEL = re.compile(r"(?:site )?admin\w*(?: \w+)?|dashboard|backend|verwaltung|control panel", re.IGNORECASE)
_PERSONAL = re.compile(r"/(?:accounts?|users?|auth|sessions?|my|me|members?|customer|profile|settings|newsletter)/$")
_DOCUMENTATION = re.compile(
    r"/(?:docs?|documentation|api|ref|reference|manual|man|handbook|guides?|help|kb|tutorials?|sql|cli|commands?"
    r"|functions?|library|methods?|v\d+)/|/(?:blog|wiki)/[^/]+/?$"
)
_STATIC_SUFFIXES = (".html", ".htm", ".md")
_PEERS_IN_A_MENU = 3


class Menu:
    """The links of one list."""

    def __init__(self, urls: Iterable[str]) -> None:
        addresses = [_address_of(url) for url in set(urls)]
        self._topics = Counter(address.folder for address in addresses if not _TOOL_NAME.fullmatch(address.name))
        ways_in = {address.folder for address in addresses if _LOG_IN_CONTROL.fullmatch(address.name)}
        ways_out = {address.folder for address in addresses if _LOG_OUT_CONTROL.fullmatch(address.name)}
        self._with_both_ways = ways_in & ways_out

    def lists_topics(self, folder: str) -> bool:
        return self._topics[folder] >= _PEERS_IN_A_MENU

    def lists_both_ways(self, folder: str) -> bool:
        """A manual has pages on logging in and on logging out, where a live site offers just one of them."""
        return folder in self._with_both_ways


class Link(NamedTuple):
    url: str
    label: str
    is_in_content: bool
    is_code: bool
    menu: Menu


class _Address(msgspec.Struct, frozen=True):
    path: str
    folder: str
    """What it has in common with its peers: `/docs/` for /docs/delete, and `/?page=` for /?page=delete."""
    name: str
    has_arguments: bool

    @property
    def parent(self) -> str:
        return self.folder.rstrip("/").rpartition("/")[2]

    @property
    def is_documentation(self) -> bool:
        return bool(_DOCUMENTATION.search(self.path))

    @property
    def is_static(self) -> bool:
        return self.path.endswith(_STATIC_SUFFIXES) and not self.has_arguments


@lru_cache(maxsize=256)
def _split(url: str) -> tuple[str, str]:
    path, _, query = unquote(path_and_query(url)).lower().partition("?")
    return path, query


def _address_of(url: str) -> _Address:
    path, query = _split(url)
    arguments = [pair for pair in query.split("&") if pair and not _PRESENTATION.match(pair)] if query else []
    for pair in arguments:
        name = re.split("[=/.]", pair)[-1]
        is_command = _PLAIN_VERB.fullmatch(name) is not None and not pair.startswith(("title=", "id="))
        if is_command or (len(arguments) == 1 and _NAMED_PAGE.fullmatch(pair) and _is_front_door(path)):
            return _Address(path, f"{path}?{pair.removesuffix(name)}", name, len(arguments) > 1)
    folder, _, name = path.rstrip("/").rpartition("/")
    return _Address(path, f"{folder}/", name.partition(".")[0], bool(arguments))


def _is_front_door(path: str) -> bool:
    """As opposed to a script with one job, such as /edit.php."""
    return not re.search(_VERB, path)


def is_certain_action(url: str) -> bool:
    """By the URL alone."""
    path, query = _split(url)
    if _CART_CHANGE.search(path) and not _address_of(url).is_documentation and not path.endswith(_STATIC_SUFFIXES):
        return True
    return bool(_CERTAIN_PATH.search(f"{path}?{query}") or (query and _CERTAIN_QUERY.search(query)))


def is_unlabelled_action(url: str) -> bool:
    """For a URL that no link describes, such as the target of a redirect."""
    address = _address_of(url)
    is_about_it = address.is_documentation or address.is_static or "?" in address.folder
    return is_certain_action(url) or (_LOG_OUT_CONTROL.fullmatch(address.name) is not None and not is_about_it)


@lru_cache(maxsize=8192)
def is_plain_file(reference: str) -> bool:
    """Whether no label could make it act. Most of a manual's links end here, before they are even resolved."""
    if "?" in reference or not reference.endswith(_STATIC_SUFFIXES):
        return False
    return not _ACCOUNT_VERB.fullmatch(reference.rpartition("/")[2].partition(".")[0].lower())


def ends_session(url: str) -> bool:
    """Of a link that is known to act."""
    return _LOG_OUT_WORD.search("?".join(_split(url))) is not None


@lru_cache(maxsize=8192)
def may_act(url: str, label: str) -> bool:
    """A quick test, which most links fail."""
    address = _address_of(url)
    names_a_verb = _VERB_NAME.fullmatch(address.name) or _VERB_NAME.fullmatch(address.parent)
    if names_a_verb or _COMPOUND_NAME.fullmatch(address.name) or _CONTROL.fullmatch(label):
        return True
    return bool(_ADMIN.match(address.path)) or is_certain_action(url)


def acts(link: Link) -> bool:
    if is_certain_action(link.url):
        return True
    if link.is_code:
        return False
    address = _address_of(link.url)
    if _ADMIN.match(address.path) and not address.is_static and _ADMIN_LABEL.fullmatch(link.label):
        return not link.is_in_content
    if verb := _VERB_NAME.fullmatch(address.name):
        return _acts_on_something(link, address) or _acts_alone(link, address, verb[1])
    if address.is_documentation or address.is_static:
        return False
    if _COMPOUND_NAME.fullmatch(address.parent) and _ID.fullmatch(address.name):
        return _is_control(link.label)
    if _VERB_NAME.fullmatch(address.parent):  # as in /edit/Goblin and /delete/7, but also /login/troubleshooting
        return _is_control(link.label) or (_ID.fullmatch(address.name) is not None and _is_terse(link.label))
    if _COMPOUND_NAME.fullmatch(address.name):
        is_pointed = address.has_arguments or _PERSONAL.search(address.folder) is not None
        if is_pointed and (_is_control(link.label) or (address.has_arguments and _is_terse(link.label))):
            return True
    return _label_acts(link, address)


def _is_control(label: str) -> bool:
    return not label or _CONTROL.fullmatch(label) is not None


def _is_terse(label: str) -> bool:
    """As a button's is, and a title is not."""
    return label.count(" ") <= 1


def _acts_on_something(link: Link, address: _Address) -> bool:
    if address.has_arguments:
        return _is_control(link.label) or not address.is_documentation
    has_id = _ID.fullmatch(address.parent) is not None and not (address.is_documentation or address.is_static)
    return has_id and (_is_control(link.label) or _is_terse(link.label))


def _acts_alone(link: Link, address: _Address, verb: str) -> bool:
    """The URL ends in a verb, and so do those of a manual's pages on such verbs."""
    if not _PLAIN_VERB.fullmatch(verb):
        return False
    is_control, is_topic = _is_control(link.label), link.menu.lists_topics(address.folder)
    is_about_account = _ACCOUNT_VERB.fullmatch(verb) is not None
    if address.is_static:
        return is_about_account and is_control and not (is_topic or link.is_in_content or address.is_documentation)
    if address.is_documentation:
        return is_control and (" this " in link.label or not (is_topic or link.is_in_content))
    if _PERSONAL.search(address.folder):
        return True
    is_in_query = "?" in address.folder
    if is_in_query and link.is_in_content:  # a wiki's page called "Delete"
        return not is_topic and _LOG_OUT_CONTROL.fullmatch(verb) is not None
    if not is_about_account:
        is_toolbar = address.folder == "/" and not link.is_in_content and not _IDENTIFIER.fullmatch(link.label)
        return is_control and (is_toolbar or not is_topic)
    if address.folder == "/" or is_in_query:
        return True
    if is_topic and (link.is_in_content or link.menu.lists_both_ways(address.folder)):
        return False
    return is_control or not link.is_in_content


def _label_acts(link: Link, address: _Address) -> bool:
    """The URL does not say what it does."""
    if not _CONTROL.fullmatch(link.label):
        return False
    if _LOG_OUT_CONTROL.fullmatch(link.label):
        return not link.is_in_content or address.has_arguments
    is_topic = link.is_in_content or link.menu.lists_topics(address.folder)
    return address.has_arguments or ("?" in address.folder and not is_topic)
