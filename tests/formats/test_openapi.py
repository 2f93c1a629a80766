"""An API's specification is one page, whichever way it is spelled, split or shown."""

import json
import random

import pytest
import yaml

from ripperoni_scrapy import media_types
from ripperoni_scrapy.convert.converters import convert
from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.options import Options
from ripperoni_scrapy.source import Source
from tests.server import Reply, Site, page

JOB = {
    "type": "object",
    "required": ["name"],
    "properties": {
        "name": {"type": "string", "description": "The *handler* to run"},
        "retry": {"type": "object", "properties": {"attempts": {"type": "integer", "default": 5}}},
        "children": {"type": "array", "items": {"$ref": "#/components/schemas/Job"}},
    },
}


def specification(schema=None):
    body = {"content": {"application/json": {"schema": schema or {"$ref": "#/components/schemas/Job"}}}}
    state = {"name": "state", "in": "query", "required": True, "schema": {"type": "string", "enum": ["on", "NO"]}}
    operation = {"summary": "Make a job", "description": "# Notes\nAt once.", "requestBody": body}
    operation["responses"] = {"201": {"description": "Made", "content": {"text/plain": {"example": {"id": 7}}}}}
    return {
        "components": {"schemas": {"Job": JOB}},
        "info": {"title": "Kiln API", "version": "2.0"},
        "paths": {"/jobs": {"parameters": [state], "post": operation}},
        "openapi": "3.1.0",
    }


def markdown_of(body, name="openapi.json"):
    content = body if isinstance(body, bytes) else body.encode()
    assert media_types.document_type(content, "application/octet-stream", name) == media_types.OPENAPI
    return convert(Source("https://example.com/openapi.json", content, media_types.OPENAPI), Options()).markdown


def as_json(data):
    return Reply(json.dumps(data), type="application/json")


def test_an_operation_has_its_parameters_body_and_responses():
    markdown = markdown_of(json.dumps(specification()))
    assert "### `POST /jobs` Make a job\n\n#### Notes\n\nAt once." in markdown
    assert "- `state` (string, in query, required)\n\n  Values: `on`, `NO`" in markdown
    assert '**Response 201**\n\nMade\n\n`text/plain`\n\nExample:\n\n```json\n{\n  "id": 7\n}\n```' in markdown


def test_a_schema_that_holds_itself_is_written_once_with_every_field():
    markdown = markdown_of(json.dumps(specification()))
    assert markdown.count("### Job") == 1
    assert all(
        field in markdown for field in ("`name` (string, required)", "  - `attempts` (integer)", "(array of `Job`)")
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_gives_what_json_gives(encoding):
    text = yaml.safe_dump(specification(), sort_keys=False).replace("'on'", "on").replace("'NO'", "NO")
    assert markdown_of(text.replace("\n", "\r\n").encode(encoding), "api.yaml") == markdown_of(
        json.dumps(specification())
    )


def test_version_2_is_read():
    parameters = [{"name": "limit", "in": "query", "type": "integer", "description": "At most"}]
    responses = {200: {"description": "Jobs", "schema": {"$ref": "#/definitions/Job"}}}
    data = {
        "swagger": "2.0",
        "info": {"title": "Old"},
        "definitions": {"Job": {"properties": {"id": {"type": "string"}}}},
    }
    markdown = markdown_of(
        json.dumps(data | {"paths": {"/jobs": {"get": {"parameters": parameters, "responses": responses}}}})
    )
    assert all(text in markdown for text in ("`limit` (integer, in query)", "At most", "Type: `Job`", "`id` (string)"))


@pytest.mark.parametrize("seed", range(30))
def test_a_value_of_the_wrong_type_is_passed_over(seed):
    chance = random.Random(seed)

    def spoiled(value):
        if chance.random() < 0.08:
            return chance.choice([None, 3, "x", [], [[]], {}, True, {"$ref": "#/nowhere"}, {"$ref": "#/paths"}])
        if isinstance(value, dict):
            return {key: spoiled(inner) for key, inner in value.items()}
        return list(map(spoiled, value)) if isinstance(value, list) else value

    data = specification()
    data |= {"paths": spoiled(data["paths"]), "components": spoiled(data["components"])}
    assert markdown_of(json.dumps(data)).startswith("# Kiln API")


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ("paths: [", "not valid JSON or YAML"),
        ("components: {schemas: {A: &a {properties: {b: *a}}}}", "nested too deeply"),
        ("components: {schemas: {A: {example: &a [*a]}}}", "holds itself"),
    ],
)
def test_a_bad_specification_is_refused_with_its_cause(rest, reason):
    with pytest.raises(DocumentError, match=reason):
        markdown_of(f"openapi: 3.0.0\ninfo: {{title: A}}\n{rest}", "api.yaml")


def test_other_json_is_no_document():
    assert media_types.document_type(b'{"info": {}, "note": "openapi 3.0"}', "application/json", "api.json") is None


def test_other_files_are_fetched_from_the_site_alone_and_anew_each_run(site, crawl):
    with Site() as elsewhere:
        choices = [{"$ref": "parts/a.yaml#/Kiln"}, {"$ref": f"{elsewhere.url}/b.json"}]
        site.pages["/openapi.json"] = as_json(specification({"oneOf": choices}))
        site.pages["/parts/a.yaml"] = Reply("Kiln: {properties: {lid: {$ref: lid.yaml}}}", type="text/yaml")
        site.pages["/parts/lid.yaml"] = Reply("description: It is hinged.", type="text/yaml")
        crawl(f"{site.url}/openapi.json")
        assert "### lid\n\nIt is hinged." in crawl.read("openapi.json.md")
        assert "Its definition is missing" in crawl.read("openapi.json.md")
        assert not elsewhere.hits
    site.pages["/parts/lid.yaml"] = Reply("description: It slides.", type="text/yaml")
    crawl(f"{site.url}/openapi.json")
    assert "It slides." in crawl.read("openapi.json.md")


@pytest.mark.parametrize(
    "viewer",
    [
        '<div id="ui"></div><script src="/ui.js"></script><script>SwaggerUIBundle({url: "/v1/spec"})</script>',
        '<div id="ui"></div><script src="/swagger-initializer.js"></script>',
        '<redoc spec-url="/v1/spec"></redoc><script src="/ui.js"></script>',
        '<script id="api-reference" data-url="/v1/spec"></script><script src="/ui.js"></script>',
    ],
)
def test_a_viewer_is_read_through_its_specification(site, crawl, viewer):
    site.pages |= {"/docs/": page("Docs", "api"), "/docs/api": f"<title>API</title><body>{viewer}"}
    site.pages["/swagger-initializer.js"] = Reply("SwaggerUIBundle({url: '/v1/spec'})", type="text/javascript")
    site.pages["/v1/spec"] = as_json(specification())
    assert "playwright/" not in crawl(f"{site.url}/docs/", "-L", "INFO").log
    assert "`attempts` (integer)" in crawl.read("docs/api.md")
