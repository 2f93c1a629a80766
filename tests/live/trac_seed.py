"""Create a Trac project from the JSON on stdin. The arguments are its folder and that of its Git repository."""

import io
import json
import sys
from datetime import UTC, datetime, timedelta

from trac.attachment import Attachment
from trac.env import Environment
from trac.perm import PermissionSystem
from trac.ticket.model import Milestone, Ticket
from trac.wiki.api import WikiSystem
from trac.wiki.model import WikiPage

# A tracker that lets visitors write shows them the links that act.
VISITOR_PERMISSIONS = ("WIKI_CREATE", "WIKI_MODIFY", "TICKET_CREATE", "TICKET_MODIFY")
# Trac tells how long ago things happened. After years, that is the same for both crawls.
LONG_AGO = datetime(2020, 3, 1, tzinfo=UTC)


def create_project(folder, repository):
    options = [
        ("project", "name", "Orchard Tracker"),
        ("components", "tracopt.versioncontrol.git.*", "enabled"),
        ("repositories", ".dir", repository),
        ("repositories", ".type", "git"),
    ]
    project = Environment(folder, create=True, options=options)
    for permission in VISITOR_PERMISSIONS:
        PermissionSystem(project).grant_permission("anonymous", permission)
    return project


def remove_manual(project):
    """Delete the pages about Trac itself, which would outnumber the seeded ones."""
    for name in list(WikiSystem(project).get_pages()):
        WikiPage(project, name).delete()


def add_wiki_page(project, name, versions):
    page = WikiPage(project, name)
    for day, text in enumerate(versions):
        page.text = text
        page.save("maintainer", "Reworded", t=LONG_AGO + timedelta(days=day))


def replace_milestones(project, descriptions):
    for sample in Milestone.select(project):
        sample.delete()
    for name, description in descriptions.items():
        milestone = Milestone(project)
        milestone.name, milestone.description = name, description
        milestone.insert()


def add_ticket(project, given):
    ticket = Ticket(project)
    ticket.populate({"reporter": "member_one", "owner": "maintainer", "status": "new", **given["fields"]})
    ticket.insert(when=LONG_AGO)
    for day, comment in enumerate(given["comments"], start=1):
        ticket.save_changes("member_two", comment, when=LONG_AGO + timedelta(days=day))


def add_attachment(project, realm, parent, name, text):
    attachment = Attachment(project, realm, parent)
    attachment.author = "member_one"
    data = text.encode()
    attachment.insert(name, io.BytesIO(data), len(data), t=LONG_AGO + timedelta(weeks=1))


def main():
    content = json.load(sys.stdin)
    project = create_project(*sys.argv[1:])
    remove_manual(project)
    for name, versions in content["wiki"].items():
        add_wiki_page(project, name, versions)
    replace_milestones(project, content["milestones"])
    for ticket in content["tickets"]:
        add_ticket(project, ticket)
    for attachment in content["attachments"]:
        add_attachment(project, **attachment)


if __name__ == "__main__":
    main()
