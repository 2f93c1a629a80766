import pytest

from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source

MENU = "".join(f'<a href="{{folder}}/{name}{{suffix}}">{name}</a>' for name in ("alter", "begin", "select"))


def facts_with(href, label, place):
    link = f'<a href="{href}">{label}</a>'
    menu = MENU.format(folder=href.rpartition("/")[0], suffix=".html" * href.endswith(".html"))
    nav = {"nav": link, "menu": menu + link}.get(place, "")
    html = f"<nav>{nav}</nav><main><h1>Page</h1><p>Some words. {link if place == 'content' else ''}</p></main>"
    return convert(Source("https://example.com/start", html), Options()).facts


def is_action(href, label, place):
    return len(facts_with(href, label, place).actions) == 1


@pytest.mark.parametrize(
    ("href", "label", "place"),
    [
        ("/logout", "Log out", "nav"),
        ("/logout", "Leave (ada)", "content"),
        ("/account/logout", "Log out", "menu"),
        ("/bye", "Abmelden", "nav"),
        ("/api/logout", "Sign out", "nav"),
        ("/logout.php", "", "content"),
        ("/logout.html", "Log out", "nav"),
        ("/%E9%80%80%E5%87%BA", "退出", "nav"),
        ("/notes/3/delete", "Delete", "content"),
        ("/notes/delete/3", "Supprimer", "content"),
        ("/Goblin/edit", "Edit this page", "nav"),
        ("/edit/Goblin", "Edit", "nav"),
        ("/w?title=Goblin&action=edit", "Unwritten lore", "content"),
        ("/?add-to-cart=7", "Buy", "content"),
        ("/list?item=7&op=x", "In den Warenkorb", "content"),
        ("/mail/unsubscribe?u=7", "Stop these", "content"),
        ("/like?post=7&_wpnonce=ab12", "Like", "content"),
        ("/add-to-cart/7", "Buy now", "content"),
        ("/basket.php?add=7", "Buy", "content"),
        ("/warenkorb/hinzufuegen/7", "Kaufen", "content"),
        ("/posts/7/like", "Like", "content"),
        ("/deletePost?id=7", "X", "content"),
        ("/post_delete/7", "Delete post", "content"),
        ("/docs/intro/edit", "Edit this page", "content"),
        ("/notes/milk/delete/", "Delete this note", "content"),
        ("/settings/delete-account", "Delete my account", "content"),
        ("/w?cmd=edit&page=A", "Change", "nav"),
        ("/w?action=delete_comment&c=3", "Bin", "content"),
        ("/wiki.cgi?do=create&page=x", "?", "content"),
        ("/wiki.cgi?do=comment&page=x", "Add a comment", "content"),
        ("/?r=site/logout", "Logout (ada)", "nav"),
        ("/app/logout", "Log out", "menu"),
        ('/likes/7" data-method="post', "Like", "content"),
    ],
)
def test_a_link_that_acts(href, label, place):
    assert is_action(href, label, place)


@pytest.mark.parametrize(
    ("href", "label", "place"),
    [
        ("/api/logout", "The logout call", "content"),
        ("/cli/logout", "logout", "menu"),
        ("/sql/delete", "DELETE", "menu"),
        ("/statements/delete", "Delete", "menu"),
        ("/delete.html", "Delete", "nav"),
        ("/logout", "<code>logout</code>", "content"),
        ("/docs/auth/signing-out", "Sign out", "menu"),
        ("/login/troubleshooting", "When logging in fails", "content"),
        ("/blog/2024/edit", "The art of the edit", "content"),
        ("/index.php?title=Delete", "Delete", "content"),
        ("/admin/intro.html", "Administration", "nav"),
        ("/manual/en/delete.php", "Delete", "menu"),
        ("/handbook/account/delete", "Delete", "menu"),
        ("/guide/edit?lang=en", "Edit", "content"),
        ("/?mode=post&id=7", "A story", "content"),
        ("/2024/01/05/like", "Like", "content"),
        ("/coins?token=ETH", "Ether", "content"),
        ("/offre?id_annonce=1", "Offre", "content"),
        ("/vote?id=12", "Roll call 12: the Water Bill", "content"),
        ("/register/101", "Acme Ltd", "content"),
        ("/part-2/delete", "Delete", "menu"),
        ("/change/2024/climate", "Change in the climate", "content"),
    ],
)
def test_a_page_about_an_action(href, label, place):
    assert not is_action(href, label, place)


@pytest.mark.parametrize(
    ("href", "label", "place"),
    [
        ("/admin/", "Dashboard", "nav"),
        ("/trash", "Trash", "nav"),
        ("/account/logout.php", "Leave", "content"),
        ("/members/sign-out.aspx", "Not Ada?", "content"),
        ("/wiki/Goblin/edit", "Edit", "content"),
        ("/topic/thick-tiles-3/lock/", "Close it", "content"),
        ("/forum/mark/topics/", "Mark topics read", "nav"),
        ("/tracking/mark/forum/4/topics/", "Mark topics read", "content"),
        ("/moderation/topic/tiles-3/change/sticky/", "Change to sticky", "content"),
    ],
)
def test_a_link_that_acts_only_with_a_login(href, label, place):
    facts = facts_with(href, label, place)
    assert (facts.actions, facts.controls) == ([], [f"https://example.com{href}"])


@pytest.mark.parametrize(
    ("place", "pattern", "names"),
    [
        ("nav", "/tool/{}/", "login logout"),
        ("nav", "/?page={}", "edit delete"),
        ("main", "/{}", "edit delete"),
        ("main", "/index.php?title={}", "log_out delete"),
    ],
)
def test_a_menu_of_topics_has_no_actions(place, pattern, names):
    names = ["install", "build", "deploy", *names.split()]
    items = "".join(f'<li><a href="{pattern.format(name)}">{name.replace("_", " ").title()}</a>' for name in names)
    html = f"<{place}><h1>Contents</h1><ul>{items}</ul></{place}><p>Some words.</p>"
    assert convert(Source("https://example.com/start", html), Options()).facts.actions == []


@pytest.mark.parametrize("style", [{"content": "full"}, {"keep": (".top",)}, {"links": "text"}, {"drop": ("div",)}])
def test_whether_a_link_acts_does_not_depend_on_the_output(style):
    html = '<div class="top"><a href="/bye">Log out</a></div><main><h1>Home</h1><p>Some words.</p></main>'
    facts = convert(Source("https://example.com/", html), Options(**style)).facts
    assert (facts.actions, facts.links) == (["https://example.com/bye"], [])


@pytest.mark.parametrize(
    ("href", "label"),
    [
        ("/docs/logout", "how a session ends"),
        ("/api/logout", "part 2"),
        ("/docs/logout.html", "Leave"),
        ("/cli/logout", "<code>end</code>"),
    ],
)
def test_a_page_about_logging_out_is_requested_with_a_login_too(href, label):
    assert facts_with(href, label, "content").links == [f"https://example.com{href}"]
