"""Boilerplate is known by the class names, ids, roles and tags that are listed here.

Each section serves one question. The lists overlap but differ on purpose, because a wrong match costs something else
in each: an author's box is no content, for example, but it is just where to look for a byline.
"""

import re

_SITE_ROLES = frozenset(("navigation", "banner", "dialog"))

# Which parts of a plain document are not its content? See content/boilerplate.py.

BOILERPLATE_ROLES = _SITE_ROLES | {"contentinfo", "complementary", "search"}
BOILERPLATE_NAME = re.compile(
    r"(?:^|[\s_-])(?:(?:top|bottom|side|site|main|sub|page)?(?:nav(?:igation|bar|header|footer|path|links?|row\d?)?"
    r"|menu(?:bar)?|footer|banner)|sidebar|masthead|breadcrumbs?|pagination|pager|prev-?next|onthispage|toolbar"
    r"|nosearch|titlearea|ads?|advert\w*|sponsor\w*|promo|cookies?|consent|newsletter|subscribe|share|sharing|social"
    r"|related|popup|skip)(?:$|[\s_-])",
    re.IGNORECASE,
)
"""This matches names as they are written, between spaces, hyphens and underscores."""
SIDEBAR_SELECTOR = "aside, [class*=sidebar], [id*=sidebar]"

# Which parts of a documentation generator's container are not its content? See content/auto.py.

GENERATOR_CONTROLS_SELECTOR = (
    "nav:not(.contents), form, .md-content__button, .md-source-file, .md-feedback, .printfooter, .navbox, .toc#toc,"
    " .mw-indicators, .td-page-meta, .rustdoc-breadcrumbs, .sidebar-resizer, .feedback--title, #dw__toc"
)

# Is a box an insert, readers' comments, or a sign of a blog, a shop or a forum? See content/names.py.
# These patterns match names that have been split into lower-case words: "ShareBar" is read as "share bar".

_PROMOTION = (
    r"ads?|adv|advert\w*|ad(?:slot|unit|box|sense|thrive|container|wrap\w*)|dfp|sponsor\w*|promo\w*|cta|werbung"
    r"|related\w*|recommend\w*|recirc\w*|read (?:more|also|next)|readmore|trending|popular|outbrain|taboola"
    r"|shar(?:e|ing)\w*|social\w*|newsletter\w*|subscri(?:be|ption)\w*|sign ?up|opt ?in|paywall|donat\w+"
)
_COMMENTS = r"comments?(?:list|area|box)?|disqus|kommentare?"
_POST_PARTS = r"byline|avatar|tags|respond"
_CONTROLS = r"toc|table ?of ?contents?|breadcrumbs?|pagination|pager|nav|navigation|menu|toolbar|sidebar|modal|popup"
_SMALL_PRINT = r"meta|author|taglist|credits?|copyright|disclaimer|cookies?|consent"
_REACTIONS = r"reply|follow|votes?|reactions?|ratings?|actions"
_PUBLICATIONS = r"teasers?|posts?|entry content|widget|products?|price|cart|news|blog|forum|thread"

INSERT_TAGS = frozenset(("nav", "form", "footer", "button", "label", "dialog", "search"))
INSERT_ROLES = _SITE_ROLES | {"contentinfo", "search", "toolbar", "menu"}
INSERT_WORDS = re.compile(rf"\b(?:{_PROMOTION}|{_COMMENTS}|{_POST_PARTS}|{_CONTROLS}|{_SMALL_PRINT}|{_REACTIONS})\b")
PUBLISHING_WORDS = re.compile(rf"\b(?:{_PROMOTION}|{_COMMENTS}|{_POST_PARTS}|{_PUBLICATIONS})\b")
COMMENT_WORDS = re.compile(rf"\b(?:{_COMMENTS})\b")
COMMENT_HINT = re.compile(r"omment|disqus")
"""This is a quick test of a name as it is written. Only a box that passes it is tested for `COMMENT_WORDS`."""

# Which parts speak of something other than this page, so that their dates and authors are not its own?
# See metadata/layout.py. These patterns match anywhere in names that have been put in lower case.

OFF_TOPIC_TAGS = frozenset(("aside", "nav", "dialog"))
OFF_TOPIC_ROLES = _SITE_ROLES | {"complementary"}
OFF_TOPIC_NAME = re.compile(
    r"comment|side-?bar|related|recommend|teaser|latest|recent|popular|trending|(?<![\w-])widget(?![\w-])|cloud"
    r"|testimonial|(?<![a-z])reviews?(?![a-z])|caption|credit|clock|today|current-?(?:date|time)|post-navigation"
    r"|post-template|breadcrumb|cookie|newsletter"
)
CARD_NAME = re.compile(r"card|(?<![\w-])(?:post|entry|item)(?![\w-])")
"""A box with such a name may be a teaser for another page."""

# Which empty elements wait for a widget, and not for the page's content? See shells.py.

WIDGET_ID = re.compile(r"search|comment|disqus|modal|toc\b|cookie|\bads?\b|footer|header|year", re.IGNORECASE)
