"""Fill the shop from the JSON on stdin. Print the texts of each real page by its path."""

import json
import shutil
import sys
from decimal import Decimal

from database import create_database
from django.apps import apps
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command


def create(model, **fields):
    return apps.get_model(model).objects.create(**fields)


def add_category(given, parent, pages):
    fields = {"name": given["name"], "description": f"<p>{given['description']}</p>"}
    add = parent.add_child if parent else apps.get_model("catalogue.Category").add_root
    category = add(**fields)
    pages[category.get_absolute_url()] = [given["description"]]
    for product in given["products"]:
        add_product(product, category, pages)
    for child in given["children"]:
        add_category(child, category, pages)


def add_product(given, category, pages):
    goods, _ = apps.get_model("catalogue.ProductClass").objects.get_or_create(name="Goods")
    nursery, _ = apps.get_model("partner.Partner").objects.get_or_create(name="Nursery")
    description = f"<p>{given['description']}</p>"
    product = create("catalogue.Product", product_class=goods, title=given["title"], description=description)
    product.categories.add(category)
    stock = {"partner_sku": f"item-{product.pk}", "price": Decimal(given["price"]), "num_in_stock": 9}
    create("partner.StockRecord", product=product, partner=nursery, **stock)
    for review in given["reviews"]:
        create("reviews.ProductReview", product=product, name="customer", score=4, title="As described", body=review)
    pages[product.get_absolute_url()] = [given["description"], given["price"], *given["reviews"]]


def provide_placeholder_image():
    """Put Oscar's picture for products that have none where it looks for it."""
    settings.MEDIA_ROOT.mkdir()
    shutil.copy(finders.find("oscar/img/image_not_found.jpg"), settings.MEDIA_ROOT)


def main():
    create_database()
    provide_placeholder_image()
    pages = {}
    for category in json.load(sys.stdin):
        add_category(category, None, pages)
    call_command("update_index", verbosity=0)
    json.dump(pages, sys.stdout)


if __name__ == "__main__":
    main()
