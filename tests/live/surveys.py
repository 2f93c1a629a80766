"""Two default crawls of a seeded application, and how they compare with what was seeded."""

from urllib.parse import unquote

from tests.crawler import Crawler
from tests.live.mirrors import changes_of

FILES_PER_PAGE, REQUESTS_PER_PAGE = 2, 6


class Survey:
    """It crawls when it is made. `real_pages` has the path of each real page, with the texts that are its own."""

    def __init__(self, application, start, real_pages, folder, *flags):
        self.real_pages = {unquote(path): texts for path, texts in real_pages.items()}
        self._origin = application.url
        crawl = Crawler(folder)
        command = ("crawl", application.url + start, "--task", crawl.task.name, *flags)

        crawl.cli(*command)
        self.requests = application.proxy.take_requests()
        self.files = crawl.files()
        self.manifest = {unquote(path): entry for path, entry in crawl.manifest(application).items()}
        self.saved = {path: crawl.read(entry["path"]) for path, entry in self.manifest.items() if entry["path"]}

        crawl.cli(*command)
        self.second_requests = application.proxy.take_requests()
        self.second_changes = changes_of(crawl)

    def unsaved_pages(self):
        return [path for path in self.real_pages if path not in self.saved]

    def lost_texts(self):
        """Return the texts that are not where the manifest says that their pages are, each with its page's path."""
        lost = []
        for path, texts in self.real_pages.items():
            markdown = self.saved.get(self._home_of(path), "")
            lost += [(path, text) for text in texts if text not in markdown]
        return lost

    def _home_of(self, path):
        """Return the path of the page that the manifest names as covering this one, or else its own."""
        covering = self.manifest.get(path, {}).get("covered_by")
        if covering is None:
            return path
        return unquote(covering.removeprefix(self._origin))

    def was_refused_as_view(self, path):
        """Return whether a page links to this one, and the platform's entry kept both crawls from asking for it."""
        rule = self.manifest.get(path, {}).get("rule")
        return rule == "platform" and path not in self._requested_paths()

    def requested(self, pattern):
        """Return the paths that match, of all that either crawl asked for."""
        return sorted(filter(pattern.search, self._requested_paths()))

    def _requested_paths(self):
        return {request.path for request in self.requests + self.second_requests}

    def writing_requests(self):
        return [request for request in self.requests + self.second_requests if request.method not in ("GET", "HEAD")]

    def pages_come_or_gone(self):
        return [(outcome, path) for outcome, path in self.second_changes if outcome != "changed"]

    @property
    def file_budget(self):
        return FILES_PER_PAGE * len(self.real_pages)

    @property
    def request_budget(self):
        return REQUESTS_PER_PAGE * len(self.real_pages)
