"""Links that do something when they are requested, such as log out, delete or add to a cart. None is ever requested.

A manual's page about `logout` or `DELETE` is a page, so a verb in a URL counts only with its label and its place.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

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
    r"|редактировать|удалить|в корзину|編集|削除|编辑|删除|편집|삭제"
)
_VERB = f"{_LOG_OUT}|{_LOG_IN}|{_CHANGE}"
_ID = r"(?:\d+|[0-9a-f-]{16,})"

_CONTROL = re.compile(
    rf"\W*(?:{_VERB})(?: (?:this|the|my|page|post|item|source|account|now))*(?: \(.*\))?\W*", re.IGNORECASE
)
_LOG_OUT_CONTROL = re.compile(rf"\W*(?:{_LOG_OUT})(?: \(.*\))?\W*", re.IGNORECASE)
_LOG_OUT_WORD = re.compile(rf"(?<![a-z])(?:user)?(?:{_LOG_OUT})(?![a-z])")
_SESSION_VERB = re.compile(f"{_LOG_OUT}|{_LOG_IN}|unsubscribe")
_IDENTIFIER = re.compile(r"[A-Z_ ]+|[a-z_]+|.*\(\)")
_VERB_IN_PATH = re.compile(rf"/[_+]?(?P<verb>{_VERB})(?P<suffix>\.\w+)?(?:/(?P<object>[^/]+))?/?$")
_VERB_IN_QUERY = re.compile(rf"=(?:{_VERB})(?:&|$)")
_CERTAIN_PATH = re.compile(
    r"/(?:wp-admin/|wp-login\.php|xmlrpc\.php|administrator/index\.php|(?:cart|basket)/(?:add|remove|change|clear)\b)"
)
_CERTAIN_QUERY = re.compile(
    rf"(?:^|[&;])(?:(?:action|act|do|op|task|mode|func|sa|veaction)=(?:\w+\.)?(?:{_VERB}|add|submit|reply|quote|post|new)"
    r"(?:[&;]|$)|(?:add[_-]to[_-]\w+|remove[_-]\w+|log_?out|delete|unsubscribe|edit)(?:[=&]|$)"
    r"|[\w-]*(?:nonce|csrf|xsrf)[\w-]*=|(?:sesskey|sectok|form_?key|formhash|sesc)=\w|[\w-]*token=[\w.%+/=-]{16}|_token=)"
)
_NAMED_PAGE = re.compile(r"(?:title|page|topic|name|cmd|id)=[^\d&][^&]*")
_ADMIN = re.compile(r"/(?:admin|administrator|adm|backend)(?:\.php)?(?:/|$)")
_ADMIN_LABEL = re.compile(r"(?:site )?admin\w*(?: \w+)?|dashboard|backend|verwaltung|control panel", re.IGNORECASE)
_PERSONAL = re.compile(rf"/(?:accounts?|users?|auth|sessions?|my|me|members?|customer|profile|cart|{_ID})$")
_DOCUMENTATION = re.compile(
    r"/(?:docs?|documentation|api|ref|reference|manual|man|guides?|help|tutorials?|sql|cli|commands?|functions?|library"
    r"|methods?|blog|wiki)/"
)
_STATIC_SUFFIXES = (".html", ".htm", ".md")
_SIBLINGS_IN_A_MENU = 3


class Link(NamedTuple):
    url: str
    label: str
    is_in_content: bool
    is_code: bool
    siblings: int
    """How many other pages of its folder the same page links to."""


def _split(url: str) -> tuple[str, str]:
    path, _, query = unquote("/" + url.split("/", 3)[-1]).lower().partition("?")
    return path, query


def is_certain_action(url: str) -> bool:
    """By the URL alone."""
    path, query = _split(url)
    return bool(_CERTAIN_PATH.search(path) or _CERTAIN_QUERY.search(query))


def is_unlabelled_action(url: str) -> bool:
    """For a URL that no link describes, such as the target of a redirect."""
    path, _ = _split(url)
    verb = _VERB_IN_PATH.search(path)
    ends_session = verb is not None and not verb["object"] and _LOG_OUT_CONTROL.fullmatch(verb["verb"]) is not None
    return is_certain_action(url) or (ends_session and not _is_documentation(path))


def ends_session(url: str) -> bool:
    """Of a link that is known to act."""
    return _LOG_OUT_WORD.search("?".join(_split(url))) is not None


@lru_cache(maxsize=8192)
def may_act(url: str, label: str) -> bool:
    """A quick test, which most links fail."""
    path, query = _split(url)
    if _VERB_IN_PATH.search(path) or _ADMIN.match(path) or _CONTROL.fullmatch(label):
        return True
    return is_certain_action(url) or bool(_VERB_IN_QUERY.search(query))


def acts(link: Link) -> bool:
    path, query = _split(link.url)
    if is_certain_action(link.url):
        return True
    if link.is_code:
        return False
    if _ADMIN.match(path) and not path.endswith(_STATIC_SUFFIXES) and _ADMIN_LABEL.fullmatch(link.label):
        return not link.is_in_content
    if verb := _VERB_IN_PATH.search(path):
        return _verb_acts(link, path, query, verb)
    if not _CONTROL.fullmatch(link.label) or _is_documentation(path):
        return False
    if _LOG_OUT_CONTROL.fullmatch(link.label):
        return not link.is_in_content or bool(query)
    # A wiki's page called "Delete" has its name in the query too.
    return bool(query) and not (link.is_in_content and _NAMED_PAGE.fullmatch(query))


def _verb_acts(link: Link, path: str, query: str, verb: re.Match[str]) -> bool:
    is_control = not link.label or bool(_CONTROL.fullmatch(link.label))
    is_session = bool(_SESSION_VERB.fullmatch(verb["verb"]))
    folder = path[: verb.start()]
    has_id = bool(re.fullmatch(_ID, verb["object"] or "") or re.search(rf"/{_ID}$", folder))
    if verb["object"] and not has_id:  # as in /edit/Goblin, but also /login/troubleshooting
        return is_control and not _is_documentation(path)
    if verb["suffix"] in _STATIC_SUFFIXES:
        is_entry = link.is_in_content or link.siblings >= _SIBLINGS_IN_A_MENU or _is_documentation(folder + "/")
        return is_session and is_control and not is_entry
    if verb["suffix"] or query or (has_id and is_control):
        return True
    if _is_documentation(path):
        return is_control and not link.is_in_content and link.siblings < _SIBLINGS_IN_A_MENU
    if _PERSONAL.search(folder) or (is_session and not folder):
        return True
    if not is_control:
        return is_session and not link.is_in_content and link.siblings < _SIBLINGS_IN_A_MENU
    is_entry = link.siblings >= _SIBLINGS_IN_A_MENU and (bool(folder) or bool(_IDENTIFIER.fullmatch(link.label)))
    return is_session or not is_entry


def _is_documentation(path: str) -> bool:
    return path.endswith(_STATIC_SUFFIXES) or bool(_DOCUMENTATION.search(path))
