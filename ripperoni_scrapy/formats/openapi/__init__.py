"""Read OpenAPI 2 and 3 as one page: a section for each operation, and then one for each named schema."""

from collections.abc import Iterator, Mapping
from html import escape

from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.formats.draft import Draft
from ripperoni_scrapy.formats.metadata import stated_metadata
from ripperoni_scrapy.formats.openapi.operations import Operations
from ripperoni_scrapy.formats.openapi.prose import code, description, further_reading, heading, labelled
from ripperoni_scrapy.formats.openapi.references import Part, References
from ripperoni_scrapy.formats.openapi.schemas import Schemas


def read_openapi(text: str, url: str, others: Mapping[str, str]) -> Draft:
    """`others` has the text of the files that it refers to, as far as they have been fetched, by their URLs."""
    references = References(text, url, others)
    root = references.root
    schemas = Schemas(references)
    try:
        html = [*_introduction(root, schemas), *Operations(references, schemas).sections(), *schemas.sections()]
    except RecursionError:
        raise DocumentError("the specification is nested too deeply") from None
    info = root["info"]
    metadata = stated_metadata([("title", info.text("title")), ("summary", info.text("summary"))])
    return Draft(["".join(html)], metadata, wanted_files=sorted(references.wanted))


def _introduction(root: Part, schemas: Schemas) -> Iterator[str]:
    info = root["info"]
    yield heading(1, info.text("title") or "API")
    yield description(info.text("summary")) + description(info.text("description"), below=1)
    yield further_reading(root)
    yield labelled("Version", escape(info.text("version")))
    for server in root["servers"].entries():
        yield labelled("Server", f"{code(server.text('url'))} {escape(server.text('description'))}")
        yield f"<ul>{''.join(schemas.field(name, variable) for name, variable in server['variables'].members())}</ul>"
    yield labelled("Server", code(root.text("host") + root.text("basePath")))
    schemes = [*root["components"]["securitySchemes"].members(), *root["securityDefinitions"].members()]
    if schemes:
        yield heading(2, "Authentication")
    for name, scheme in schemes:
        yield from _scheme(name, scheme)


def _scheme(name: str, scheme: Part) -> Iterator[str]:
    facts = (scheme.text(key) for key in ("type", "scheme", "in", "name", "openIdConnectUrl"))
    yield f"<p>{code(name)}: {escape(', '.join(filter(None, facts)))}</p>{description(scheme.text('description'))}"
    for flow in (scheme, *(flow for _, flow in scheme["flows"].members())):
        yield labelled("Authorization URL", code(flow.text("authorizationUrl")))
        yield labelled("Token URL", code(flow.text("tokenUrl")))
        scopes = [
            f"<li>{code(scope)}: {escape(str(meaning.value))}</li>" for scope, meaning in flow["scopes"].members()
        ]
        yield f"<ul>{''.join(scopes)}</ul>"
