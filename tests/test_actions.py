import pytest

from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.convert.source import Source
from ripperoni_scrapy.options import Options

MENU = "".join(f'<a href="{{folder}}/{name}{{suffix}}">{name}</a>' for name in ("alter", "begin", "select"))


def is_action(href, label, place):
    link = f'<a href="{href}">{label}</a>'
    menu = MENU.format(folder=href.rpartition("/")[0], suffix=".html" * href.endswith(".html"))
    nav = {"nav": link, "menu": menu + link}.get(place, "")
    html = f"<nav>{nav}</nav><main><h1>Page</h1><p>Some words. {link if place == 'content' else ''}</p></main>"
    traits = convert(Source("https://example.com/start", html), Options()).traits
    assert len(traits.actions) <= 1
    return bool(traits.actions)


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
        ("/admin/", "Dashboard", "nav"),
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
        ("/coins?token=ETH", "Ether", "content"),
    ],
)
def test_a_page_about_an_action(href, label, place):
    assert not is_action(href, label, place)
