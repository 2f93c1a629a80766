"""Read what a page declares for machines, in meta tags and JSON-LD."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from turbohtml import Document

from ripperoni_scrapy.html.elements import part_of
from ripperoni_scrapy.html.metadata.json_ld import JsonLd
from ripperoni_scrapy.printable import printable

_META_NAMES = {
    "title": ("citation_title", "og:title", "twitter:title", "dc.title"),
    "description": ("description", "og:description", "twitter:description", "dc.description"),
    "author": (
        *("citation_author", "author", "article:author", "dc.creator", "dcterms.creator", "parsely-author"),
        *("sailthru.author", "og:article:author"),
    ),
    "published": (
        *("article:published_time", "og:article:published_time", "og:published_time", "datepublished"),
        *("citation_publication_date", "citation_date", "dcterms.issued", "dc.date.issued", "dcterms.created"),
        *("dc.date", "dcterms.date", "parsely-pub-date", "sailthru.date", "pubdate", "publishdate", "publish-date"),
        *("publish_date", "published_time", "published_at", "publication_date", "article:published"),
        *("dc.date.created", "date"),
    ),
    "modified": (
        *("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified", "dc.date.modified"),
        "last-modified",
    ),
    "tags": ("article:section", "article:tag", "citation_keywords"),
    "language": ("content-language", "og:locale", "dc.language"),
    "version": ("docsearch:version", "docusaurus_version", "readthedocs-version-slug", "page-version", "doc-version"),
    "site_name": ("og:site_name", "application-name"),
    "canonical": ("og:url",),
    "image": ("og:image", "og:image:url", "twitter:image"),
}
_JSON_LD_KEYS = {
    "title": ("headline",),
    "description": ("description",),
    "author": ("author",),
    "published": ("datePublished", "dateCreated"),
    "modified": ("dateModified",),
    "tags": ("articleSection", "keywords"),
    "language": ("inLanguage",),
    "site_name": ("publisher",),
    "image": ("image",),
}


class Declarations:
    def __init__(self, dom: Document) -> None:
        self.json_ld = JsonLd(dom)
        self._meta: defaultdict[str, list[str]] = defaultdict(list)
        head = part_of(dom, "head")
        for tag in dom.select("meta"):
            name = tag.attr("property") or tag.attr("name") or tag.attr("http-equiv")
            if not name and tag.parent == head:  # microdata in the body may describe a comment or a teaser
                name = tag.attr("itemprop")
            if name:
                self._meta[name.lower()].append(tag.attr("content") or "")
        self._most_trusted: dict[str, list[str]] = {}
        if dom.root:
            self._most_trusted["language"] = [dom.root.attr("lang") or dom.root.attr("xml:lang") or ""]
        if canonical := dom.select_one("link[rel~=canonical i]"):
            self._most_trusted["canonical"] = [canonical.attr("href") or ""]

    @property
    def is_article(self) -> bool:
        return bool(self.json_ld.articles) or "article" in self._meta["og:type"]

    @property
    def site_names(self) -> list[str]:
        names = (name for site in self.json_ld.sites for name in self.json_ld.texts(site, "name"))
        return [*self.values("site_name"), *names]

    def values(self, field: str) -> Iterator[str]:
        """Yield everything that is declared for the field, the most trusted first."""
        yield from _tidied(self._most_trusted.get(field, ()))
        for values in self.in_meta_tags(field):
            yield from values
        for values in self.in_json_ld(field):
            yield from values

    def in_meta_tags(self, field: str) -> Iterator[list[str]]:
        """Yield a list of values for each of the field's names, since a name may be repeated."""
        return (_tidied(self._meta[name]) for name in _META_NAMES[field] if name in self._meta)

    def in_json_ld(self, field: str) -> Iterator[list[str]]:
        for page in self.json_ld.pages:
            for key in _JSON_LD_KEYS.get(field, ()):
                if key in page:
                    yield _tidied(self.json_ld.texts(page, key))


def _tidied(values: Iterable[str]) -> list[str]:
    tidied = (printable(" ".join(value.split())) for value in values)
    return [value for value in tidied if value]
