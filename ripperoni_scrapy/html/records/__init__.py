"""Find runs of like records in a page by their structure, and decide by its place what a run is."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from turbohtml import Comment, Element, Node

from ripperoni_scrapy.html.content.choice import Choice, Extractor, spare
from ripperoni_scrapy.html.elements import words_of
from ripperoni_scrapy.html.markdown.tree import Tree
from ripperoni_scrapy.html.records.bodies import is_paragraph, is_signature
from ripperoni_scrapy.html.records.headings import HeadedPost, describe, place
from ripperoni_scrapy.html.records.posts import Post
from ripperoni_scrapy.html.records.products import Product, copies_of_price, find_product, place_lines
from ripperoni_scrapy.html.records.recipes import recipe_parts, show_servings
from ripperoni_scrapy.html.records.shapes import Chosen, common_holder, is_hidden, lineage_of
from ripperoni_scrapy.html.records.teasers import teasers_beside
from ripperoni_scrapy.html.records.threads import Discussion, Role, find_discussion
from ripperoni_scrapy.sentences import count_words

_SCRIPTED_LINKS = "a:is([role=button], [href='#'], [href^='javascript:']):not(:has(img))"
_LONGEST_CONTROL = 25
_LONGEST_BYLINE = 200
_LONGEST_SIDEBAR = 600
_FEWEST_WORDS_IN_PROSE = 6


class Records(NamedTuple):
    """A page has these besides its text. They are laid out once all that is not content has been dropped."""

    posts: list[HeadedPost] = []
    opener: Post | None = None
    is_thread: bool = False
    product: Product | None = None
    recipe: list[Element] = []

    @property
    def first_post(self) -> dict[str, Any]:
        """Return the fields of the post that opens the page, if the page is a thread."""
        return self.posts[0].fields if self.is_thread and self.posts else {}

    def lay_out(self, tree: Tree) -> Records:
        if self.product:
            place_lines(self.product, tree)
        show_servings(self.recipe)
        return self._replace(posts=place(self.posts, self.opener, tree))


def choose_with_records(tree: Tree, extractor: Extractor, *, keeps_comments: bool) -> tuple[Choice, Records]:
    """Mend an extractor's choice, so that a post, a price or a list of ingredients is kept whole or dropped whole."""
    product = find_product(tree)
    choice = _choose_for_product(tree, extractor, product) if product else extractor(tree)
    if choice.method == "declared":
        return choice, Records()
    recipe = recipe_parts(tree)
    dropped = spare(choice.dropped, recipe)
    records = Records(product=product, recipe=recipe)

    chosen = Chosen(dropped)
    discussion = find_discussion(tree, chosen, is_product=product is not None, wants_comments=keeps_comments)
    if discussion and discussion.role is Role.COMMENTS and not keeps_comments:
        dropped += [node for post in discussion.posts for node in (post.element, *post.record.rows)]
    elif discussion:
        dropped = spare(_dropped_around(discussion, dropped, chosen), _subject_of(tree))
        is_thread = discussion.role is Role.THREAD
        records = records._replace(posts=describe(discussion, tree), opener=discussion.opener, is_thread=is_thread)
    return choice._replace(dropped=dropped), records


def _choose_for_product(tree: Tree, extractor: Extractor, product: Product) -> Choice:
    """Let the extractor choose without the teasers, which change from one visit to the next and would sway it."""
    teasers = teasers_beside(product.title, tree)
    markers = [Comment("") for _ in teasers]
    for teaser, marker in zip(teasers, markers, strict=True):
        teaser.replace_with(marker)
    choice = extractor(tree)
    for teaser, marker in zip(reversed(teasers), reversed(markers), strict=True):
        marker.replace_with(teaser)  # the user's selectors may yet ask for one
    pictures = (image for image in tree.root.iter_elements("img") if image.attr("alt") == words_of(product.title))
    dropped = spare(choice.dropped, [product.title, *islice(pictures, 1)])
    return choice._replace(dropped=[*dropped, *teasers, *copies_of_price(product, tree)])


def _subject_of(tree: Tree) -> list[Element]:
    """Return the top heading that says most of what the window's title does."""
    window = tree.head.select_one("title")
    stated = words_of(window) if window else ""
    titles = (title for title in tree.root.iter_elements("h1") if words_of(title) in stated)
    return [title for title in titles if 3 * len(words_of(title)) > len(stated)][:1]


def _dropped_around(discussion: Discussion, dropped: list[Node], chosen: Chosen) -> list[Node]:
    """Return what is not content, if the posts are. `dropped` is what the extractor would drop."""
    posts = discussion.all_posts
    wanted = [node for post in posts for node in post.body + post.extras]
    boilerplate = [node for post in discussion.posts for node in post.boilerplate]
    if discussion.opener:  # what else stands around a first post may be its title, or a ticket's fields
        boilerplate += [node for node in discussion.opener.boilerplate if _is_byline(node, chosen)]
    if discussion.role is Role.THREAD:
        sequel = _after(common_holder(post.element for post in discussion.posts or posts))
        # Much text after the last post is more likely to be posts that were missed than a sidebar.
        if sum(map(chosen.size_in, sequel)) < _LONGEST_SIDEBAR:
            boilerplate += sequel
    controls = [control for post in posts for control in _controls_in(post)]
    return spare(spare([*dropped, *boilerplate], wanted) + controls, _stray_paragraphs(discussion.posts, chosen))


def _stray_paragraphs(posts: list[Post], chosen: Chosen) -> list[Element]:
    """Return the prose that the extractor has chosen among what stands beside the posts' bodies.

    It belongs to a post whose markup differs, or to a reply that was not recognized as one.
    """
    bylines = {holder for post in posts for holder in lineage_of(post.stamp.element)}
    paragraphs = _paragraphs_in(node for post in posts for node in post.boilerplate)
    in_bodies = _paragraphs_in(node for post in posts for node in post.body)
    repeats = Counter(map(words_of, paragraphs | in_bodies))  # a stock line, or a hidden copy of the text
    strays = []
    for paragraph in paragraphs:
        text = words_of(paragraph)
        if paragraph in bylines or repeats[text] > 1 or count_words(text) < _FEWEST_WORDS_IN_PROSE:
            continue
        is_in_signature = any(map(is_signature, lineage_of(paragraph)))
        if is_paragraph(paragraph) and not is_in_signature and not chosen.is_dropped(paragraph):
            strays.append(paragraph)
    return strays


def _paragraphs_in(nodes: Iterable[Node]) -> set[Element]:
    boxes = (node for node in nodes if type(node) is Element)
    return {paragraph for box in boxes for paragraph in box.iter_elements("p", include_self=True)}


def _controls_in(post: Post) -> list[Node]:
    """Return what only a script would act on, such as "Click to expand", and what is hidden beside the post's body."""
    controls: list[Node] = []
    for node in post.body + post.extras:
        if type(node) is Element:
            controls += [link for link in node.select(_SCRIPTED_LINKS) if len(link.text.strip()) < _LONGEST_CONTROL]
    for node in post.extras:
        if type(node) is Element:
            controls += [part for part in node.select("[class], [style]") if is_hidden(part)]
    return controls


def _is_byline(node: Node, chosen: Chosen) -> bool:
    return chosen.size_in(node) < _LONGEST_BYLINE and not _has_title_or_fields(node)


def _has_title_or_fields(node: Node) -> bool:
    return type(node) is Element and (node.tag in ("h1", "table") or node.select_one("h1, th") is not None)


def _after(element: Element) -> list[Node]:
    return [node for holder in lineage_of(element) if holder.tag != "body" for node in holder.next_siblings]
