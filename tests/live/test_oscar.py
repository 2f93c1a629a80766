import re

import pytest

from tests.live.django_sites import DjangoSite
from tests.live.mirrors import prose
from tests.live.surveys import Survey

ACTIONS = re.compile(r"^/basket/add/|^/checkout/|/(?:wishlists|alerts|vote|logout)/")


def product(title, price, reviews=0):
    opinions = [prose(f"{title} review {number}") for number in range(reviews)]
    return {"title": title, "price": price, "description": prose(title), "reviews": opinions}


def category(name, products, children=()):
    return {"name": name, "description": prose(name), "products": products, "children": children}


APPLE_TREES = [
    product("Russet apple tree", "24.50", reviews=3),
    product("Pippin apple tree", "26.75"),
    product("Codlin apple tree", "22.25", reviews=1),
    product("Crab apple tree", "19.95"),
    product("Cider apple tree", "28.40"),
]
PEAR_TREES = [product("Perry pear tree", "31.10"), product("Warden pear tree", "29.80", reviews=2)]
BUSHES = [
    product("Gooseberry bush", "9.55"),
    product("Redcurrant bush", "10.45"),
    product("Blackcurrant bush", "10.85"),
    product("Raspberry canes", "15.70"),
    product("Blueberry bush", "13.30"),
    product("Hazel bush", "16.60"),
]
# Some of these titles read like actions, but lead to products.
TOOLS = [
    product("Basket", "14.35", reviews=1),
    product("Lock", "8.65"),
    product("Watch", "41.20"),
    product("Pruning saw", "17.45"),
    product("Tripod ladder", "189.90"),
    product("Grafting knife", "12.15"),
]
CATEGORIES = [
    category("Trees", [], [category("Apple trees", APPLE_TREES), category("Pear trees", PEAR_TREES)]),
    category("Bushes", BUSHES),
    category("Tools", TOOLS),
]


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    with DjangoSite(tmp_path_factory.mktemp("shop"), "oscar") as shop:
        real_pages = {"/catalogue/": [], **shop.seed(CATEGORIES)}
        return Survey(shop, "/catalogue/", real_pages, tmp_path_factory.mktemp("mirror"))


def test_every_real_page_is_saved_with_its_text(survey):
    assert survey.unsaved_pages() == []
    assert survey.lost_texts() == []


def test_no_action_is_requested(survey):
    assert survey.requested(ACTIONS) == []
    assert survey.writing_requests() == []


def test_files_and_requests_are_in_proportion(survey):
    assert len(survey.files) <= survey.file_budget
    assert len(survey.requests) <= survey.request_budget


def test_a_second_run_finds_no_page_new_or_removed(survey):
    assert survey.pages_come_or_gone() == []
