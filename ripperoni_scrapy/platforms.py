"""What is known of the common wikis, blogs, forums and shops. A crawl of any other software learns as it goes."""

from typing import NamedTuple


class Platform(NamedTuple):
    """Selectors are CSS. Patterns are searched for in a URL's decoded path and query, whatever the letter case."""

    generator: str = ""
    """How its generator tag starts."""
    markup: str = ""
    """A selector by which it is known without that tag: for <html>, <body>, its children or a part of <head>."""
    view_urls: str = ""
    """A pattern for the views, which are not requested."""
    view_links: str = ""
    """A selector for more of them, where their URLs depend on the site's language."""
    views: str = ""
    """A selector that matches on a view."""
    listings: str = ""
    """A selector that matches on a listing."""
    missing: str = ""
    """A selector that matches on a page that has not been written."""
    all_pages: tuple[str, str, str] | None = None
    """The way to its list of all pages: a selector for a link, and a pattern to replace in its URL, and with what."""
    index_links: str = ""
    """A selector for the links from that list to its further parts."""
    has_true_noindex: bool = True


_SPECIAL_OR_FILE = (
    "special|spezial|spécial|especial|speciale|speciaal|specjalna|speciální|toiminnot|özel|служебная|спеціальна|特別|特殊|특수"
    "|file|image|datei|fichier|archivo|ficheiro|bestand|plik|soubor|файл|ファイル|文件|파일|mediawiki"
)

PLATFORMS = {
    "mediawiki": Platform(
        generator="MediaWiki",
        markup="body.mediawiki",
        view_urls=rf"(?:/|title=)(?:{_SPECIAL_OR_FILE}):[^_ ]|[?&](?:action=(?!view)|(?:oldid|diff|curid|redirect"
        r"|printable|mobileaction|useskin|uselang|search|feed|(?:page|subcat|file)(?:from|until))=)"
        r"|/(?:api|load|rest)\.php",
        view_links="a:is(.new, .image, .mw-file-description),"
        " :is([id^=t-], [id^=pt-], #n-randompage, #n-recentchanges) > a",
        views="body:is(.ns-special:not(.mw-special-Allpages), .ns-6), #mw-revision-info",
        listings="body:is(.mw-special-Allpages, .ns-14)",
        missing=".noarticletext",
        all_pages=(
            ":is(#t-specialpages, #n-recentchanges, #n-randompage) > a",
            r"[^/=:]+:[^/=:&]+$",
            "Special:AllPages",
        ),
        index_links=".mw-allpages-nav a",
    ),
    "dokuwiki": Platform(
        generator="DokuWiki",
        markup="link[href*='lib/exe/css.php']",
        view_urls=r"[?&](?:do=(?!show)|rev=|idx=)|/lib/exe/(?:detail|opensearch|manifest)|/_(?:detail|export)/|/feed\.php",
        view_links="a.wikilink2",
        listings="#index__tree",
        missing=".dokuwiki.notFound",
        all_pages=("a[href*='do=index']", "$", ""),
        index_links="#index__tree a.idx_dir",
        has_true_noindex=False,  # it marks every page for days after an edit
    ),
    "moinmoin": Platform(
        markup="link[href*='moin_static'], script[src*='moin_static']",
        view_urls=r"[?&](?:action=(?!show)|rev=|highlight=)|/(?:RecentChanges|FindPage|RandomPage)$",
        view_links="a.nonexistent",
    ),
    "pmwiki": Platform(
        markup="link[href*='/pub/skins/']",
        view_urls=r"[?&]action=(?!browse|view)|[./](?:All)?RecentChanges$|Site[./]Search$",
        view_links="a.createlinktext, a.createlink",
        missing="#wikitext > p:first-child > a.createlinktext",
    ),
    "confluence": Platform(
        markup="body#com-atlassian-confluence",
        view_urls=r"/(?!viewpage\.)\w+\.action|[?&](?:pageVersion|focusedCommentId|showComments|preview)=|/label/|/~",
    ),
    "xwiki": Platform(
        markup="html[data-xwiki-reference], #xwikimaincontainer",
        view_urls=r"[?&](?:viewer|xpage|rev|rev1)=|/bin/(?!view/|download/)\w+/",
    ),
    "trac": Platform(
        markup="link[href*='/css/trac.css']",
        view_urls=r"[?&](?:action|version|format|replyto|rev|order|sort)="
        r"|(?<!/wiki)/(?:timeline|search|prefs|query|log|changeset)\b",
        view_links="a.missing",
    ),
    "fossil": Platform(
        markup="body[class*=' cpage-']",
        view_urls=r"/(?:\w*(?:timeline|history|diff|edit|append|search)|v?info|ci|ci_tags|artifact|raw|hexdump|finfo|blame"
        r"|annotate|fileage|file|dir|tree|zip|tarball|sqlar|brlist|taglist|leaves|sitemap|skins|stat|reports|setup\w*"
        r"|tktnew|wikinew|forumnew|attach\w+|\w+_rules|wikihelp|help|pikchrshow|chat)(?:\.rss)?(?:/\w+)?(?:\?|$)"
        r"|[?&](?:plaintext|txt|all|showid)\b",
        listings="body:is(.cpage-wcontent, .cpage-rptview, .cpage-reportlist, .cpage-forum, .cpage-forummain)",
        all_pages=(".mainmenu a[href$='/wiki']", "wiki$", "wcontent"),
    ),
    "wordpress": Platform(
        generator="WordPress",
        markup="link[rel='https://api.w.org/'], link[href*='/wp-includes/']",
        view_urls=r"[?&](?:replytocom|feed|s|attachment_id|rest_route|cpage|preview|share|like_comment|orderby|filter_\w+"
        r"|m(?:in|ax)_price|rating_filter)=|/(?:feed(?:/\w+)?|trackback|embed|comment-page-\d+)/?$|/wp-json/",
        views="body:is(.search, .attachment, .woocommerce-cart, .woocommerce-checkout)",
        listings="body:is(.archive, .blog, .home.paged)",
        missing="body.error404",
    ),
    "drupal": Platform(
        generator="Drupal",
        markup="script[data-drupal-selector]",
        view_urls=r"/node/\d+/(?:revisions|track|devel)|/comment/(?:reply/)?\d*|^/(?:\w\w/)?(?:search|print|printpdf)/"
        r"|[?&](?:f\[\d+\]|destination|sort_by|order)=",
        listings="body:is(.path-taxonomy, .page-taxonomy-term)",
    ),
    "joomla": Platform(
        generator="Joomla",
        view_urls=r"[?&](?:tmpl=component|print=1|format=(?:feed|pdf|raw)|option=com_(?:mailto|search|finder|users))"
        r"|/component/(?:mailto|search|finder|users)/",
        listings="body.com_tags",
    ),
    "ghost": Platform(
        generator="Ghost",
        view_urls=r"^/ghost/|/(?:rss|amp)/$",
        listings="body:is(.tag-template, .author-template, .paged)",
    ),
    "blogger": Platform(
        generator="Blogger",
        view_urls=r"[?&](?:showComment|m|q)=|/feeds/",
        listings="body:is(.archive-view, .label-view, .search-view)",
    ),
    "discourse": Platform(
        generator="Discourse",
        view_urls=r"^/(?:u|g|badges|search|top|new|unread)(?:[/?]|$)|/t/[^/]+/\d+/\d+|/print$|\.rss$|[?&](?:u|order)=",
        listings=".topic-list-container, .category-list",
    ),
    "phpbb": Platform(
        markup="body#phpbb",
        view_urls=r"/(?:memberlist|search|posting|ucp|mcp|report|viewonline)\.php|viewtopic\.php\?(?:.*&)?p=\d"
        r"|[?&](?:view|hilit|sk|sd|st)=",
        listings="body.section-viewforum",
    ),
    "xenforo": Platform(
        markup="html#XF",
        view_urls=r"[/?](?:members|search|whats-new|find-new|posts|goto|misc|account|online)/|/(?:post-\d+|latest|unread)$"
        r"|[?&](?:order|direction|prefix_id)=",
        listings="[data-template=forum_view]",
    ),
    "shopify": Platform(
        markup="link[href*='cdn.shopify.'], script[src*='/cdn/shop/']",
        view_urls=r"[?&](?:variant|sort_by|filter\.[\w.]+|q)=|^/(?:cart|account|search)\b|\.(?:atom|oembed)$",
        listings="body:is(.template-collection, .template-blog)",
    ),
    "magento": Platform(
        markup="script[type='text/x-magento-init']",
        view_urls=r"[?&](?:product_list_\w+|price|___store)=|/(?:catalogsearch|customer|wishlist|sendfriend|checkout)/",
        listings="body.catalog-category-view",
    ),
    "prestashop": Platform(
        generator="PrestaShop",
        view_urls=r"[?&](?:order|q|resultsPerPage|SubmitCurrency|back)=|controller=(?:search|cart|authentication)",
        listings="body#category",
    ),
}
UNKNOWN = Platform()
