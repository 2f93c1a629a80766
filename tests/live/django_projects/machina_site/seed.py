"""Fill the forum from the JSON on stdin. Print the texts of each real page by its path, and the moderator's cookie."""

import json
import sys
from itertools import cycle

from database import create_database
from django.apps import apps
from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse

VISITOR_PERMISSIONS = ("can_see_forum", "can_read_forum", "can_download_file")
ORDINARY = UNLOCKED = 0


def create(model, **fields):
    return apps.get_model(model).objects.create(**fields)


def admit_visitors():
    for permission in apps.get_model("forum_permission.ForumPermission").objects.all():
        if permission.codename in VISITOR_PERMISSIONS:
            create("forum_permission.UserForumPermission", permission=permission, anonymous_user=True)


def add_forum(given, category, members, pages):
    forum = create(
        "forum.Forum", name=given["name"], description=given["description"], parent=category, type=category.FORUM_POST
    )
    for thread in given["threads"]:
        add_thread(thread, forum, members, pages)


def add_thread(given, forum, members, pages):
    topic = create(
        "forum_conversation.Topic",
        forum=forum,
        poster=members[0],
        subject=given["subject"],
        type=ORDINARY,
        status=UNLOCKED,
    )
    first_page = reverse("forum_conversation:topic", args=(forum.slug, forum.pk, topic.slug, topic.pk))
    posters = cycle(members)
    for place, text in enumerate(given["posts"]):
        subject = f"Re: {given['subject']}" if place else given["subject"]
        create("forum_conversation.Post", topic=topic, poster=next(posters), subject=subject, content=text)
        number = place // settings.MACHINA_TOPIC_POSTS_NUMBER_PER_PAGE + 1
        path = first_page if number == 1 else f"{first_page}?page={number}"
        pages.setdefault(path, []).append(text)

    if "attachment" in given:
        file = ContentFile(given["attachment"].encode(), name="notes.txt")
        attachment = create("forum_attachments.Attachment", post=topic.first_post, file=file)
        pages[reverse("forum_conversation:attachment", args=(attachment.pk,))] = [given["attachment"]]
    if "poll" in given:
        poll = create("forum_polls.TopicPoll", topic=topic, question=given["subject"])
        for option in given["poll"]:
            create("forum_polls.TopicPollOption", poll=poll, text=option)
    if given.get("is_locked"):
        topic.status = topic.TOPIC_LOCKED
        topic.save()


def log_in(user):
    client = Client()
    client.force_login(user)
    return f"sessionid={client.cookies['sessionid'].value}"


def main():
    create_database()
    admit_visitors()
    users = get_user_model().objects
    moderator = users.create_superuser("moderator")
    members = [users.create_user("member_one"), users.create_user("member_two"), moderator]
    category = create("forum.Forum", name="The orchard", type=apps.get_model("forum.Forum").FORUM_CAT)
    pages = {"/": []}
    for forum in json.load(sys.stdin):
        add_forum(forum, category, members, pages)
        pages["/"].append(forum["description"])
    # A thread that the moderator follows offers the link to unsubscribe, and the others the link to subscribe.
    moderator.topic_subscriptions.add(apps.get_model("forum_conversation.Topic").objects.earliest("pk"))
    json.dump({"pages": pages, "cookie": log_in(moderator)}, sys.stdout)


if __name__ == "__main__":
    main()
