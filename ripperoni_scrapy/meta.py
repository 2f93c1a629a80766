"""The keys in `Request.meta` and the response flags that the components talk through."""

JS = "ripperoni_js"
"""Public. True renders this request, False never does, and "auto" renders it if it needs it."""
REVALIDATE = "ripperoni_revalidate"
"""Public. True makes the request conditional, and drops it if the saved page is current."""

URL = "ripperoni_url"
"""On the requests of a walk: the page's name in the ledger."""
DEPTH = "ripperoni_depth"
REDIRECTED_FROM = "ripperoni_redirected_from"
TRUE_STATUS = "ripperoni_true_status"
"""What the server said, where the same bytes again were turned into a 304."""
SITE = "ripperoni_site"
"""The URL of the page that brought a request about. It limits where the request goes and what it carries."""

RENDERED = "rendered"
RESUMED = "resumed"
