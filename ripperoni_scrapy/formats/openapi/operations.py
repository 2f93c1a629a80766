"""Write a section for each operation, under its first tag: its parameters, its body and its responses."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from ripperoni_scrapy.formats.openapi.prose import code, description, further_reading, heading, labelled, value
from ripperoni_scrapy.formats.openapi.references import Part, References
from ripperoni_scrapy.formats.openapi.schemas import Schemas

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_UNTAGGED = "Operations"


class _Operation(NamedTuple):
    method: str
    path: str
    spec: Part
    shared: Part
    """This is the item of its path, which has what the path's operations share."""


class Operations:
    def __init__(self, references: References, schemas: Schemas) -> None:
        self._root = references.root
        self._followed = references.followed
        self._schemas = schemas

    def sections(self) -> Iterator[str]:
        tags = {tag.text("name"): tag.text("description") for tag in self._root["tags"].entries()}
        groups: dict[str, list[_Operation]] = {name: [] for name in tags}
        for place, untagged in (("paths", _UNTAGGED), ("webhooks", "Webhooks"), ("x-webhooks", "Webhooks")):
            for operation in self._operations_in(self._followed(self._root[place])):
                names = [tag.value for tag in operation.spec["tags"].entries() if isinstance(tag.value, str)]
                groups.setdefault(names[0] if names else untagged, []).append(operation)
        for name, operations in groups.items():
            if operations or tags.get(name):
                yield heading(2, name) + description(tags.get(name, ""), below=2)
            for operation in operations:
                yield from self._section(operation)

    def _operations_in(self, paths: Part) -> Iterator[_Operation]:
        for path, item in paths.members():
            shared = self._followed(item)
            if shared.has("$ref"):  # its file is missing
                yield _Operation("", path, shared, shared)
            for method, spec in shared.members():
                if method in _METHODS:
                    yield _Operation(method.upper(), path, self._followed(spec), shared)

    def _section(self, operation: _Operation) -> Iterator[str]:
        spec, shared = operation.spec, operation.shared
        endpoint = code(f"{operation.method} {operation.path}".strip())
        summary = spec.text("summary") or shared.text("summary")
        yield f"<h3>{endpoint} {escape(summary)}</h3>{_if_missing(spec)}"
        if spec["deprecated"].value is True:
            yield "<p><strong>Deprecated.</strong></p>"
        yield description(shared.text("description")) + description(spec.text("description"))
        yield further_reading(spec)
        yield labelled("Operation ID", code(spec.text("operationId")))
        ways = [name for way in spec["security"].entries() for name, _ in way.members()]
        yield labelled("Authentication", ", ".join(map(code, ways)))
        yield from self._parameters(operation)
        if spec.has("requestBody"):
            body = self._followed(spec["requestBody"])
            yield f"<p><strong>Request body</strong>{' (required)' if body['required'].value is True else ''}</p>"
            yield self._message(body)
        for status, response in spec["responses"].members():
            yield f"<p><strong>Response {escape(status)}</strong></p>{self._message(self._followed(response))}"
        for sample in spec["x-codeSamples"].entries() + spec["x-code-samples"].entries():
            language = escape(sample.text("lang").lower())
            yield f'<pre data-language="{language}">{escape(sample.text("source"))}</pre>'
        for _, callback in spec["callbacks"].members():
            for called in self._operations_in(callback):
                yield from self._section(called)

    def _parameters(self, operation: _Operation) -> Iterator[str]:
        listed = operation.shared["parameters"].entries() + operation.spec["parameters"].entries()
        # An operation's own parameter replaces that of its path.
        parameters = {
            (each.text("name"), each.text("in"), each.text("$ref")): each for each in map(self._followed, listed)
        }
        if parameters:
            items = (self._parameter(name, parameter) for (name, _, _), parameter in parameters.items())
            yield f"<p><strong>Parameters</strong></p><ul>{''.join(items)}</ul>"

    def _parameter(self, name: str, parameter: Part) -> str:
        place = f"in {escape(parameter.text('in'))}" if parameter.has("in") else ""
        marks = [word for word in ("required", "deprecated") if parameter[word].value is True]
        if not parameter.has("schema") and not parameter.has("content"):  # in version 2, it is its own schema
            return self._schemas.field(name, parameter, place, *marks)
        about = description(parameter.text("description")) + self._examples(parameter) + self._content(parameter)
        return self._schemas.field(name, parameter["schema"], place, *marks, about=about)

    def _message(self, message: Part) -> str:
        html = description(message.text("description")) + _if_missing(message)
        headers = [self._parameter(name, self._followed(header)) for name, header in message["headers"].members()]
        if headers:
            html += f"<p>Headers:</p><ul>{''.join(headers)}</ul>"
        html += self._schemas.block(message["schema"]) + self._content(message)
        return html + "".join(
            f"<div>Example: {value(example.value)}</div>" for _, example in message["examples"].members()
        )

    def _content(self, message: Part) -> str:
        """Media types that carry the same schema share it."""
        kinds: dict[str, list[str]] = {}
        for kind, media in message["content"].members():
            kinds.setdefault(self._schemas.block(media["schema"]) + self._examples(media), []).append(kind)
        return "".join(f"<p>{', '.join(map(code, names))}</p>{html}" for html, names in kinds.items())

    def _examples(self, holder: Part) -> str:
        html = f"<div>Example: {value(holder['example'].value)}</div>" if holder.has("example") else ""
        for name, reference in holder["examples"].members():
            example = self._followed(reference)
            shown = value(example["value"].value) if example.has("value") else code(example.text("externalValue"))
            about = description(example.text("description"))
            html += f"<div>Example ({escape(example.text('summary') or name)}): {about}{shown}</div>"
        return html


def _if_missing(part: Part) -> str:
    return f"<p>Its definition is missing: {code(part.text('$ref'))}</p>" if part.has("$ref") else ""
