"""List a schema's fields with their types. A named schema is written once, so a circle of references ends."""

from collections import deque
from collections.abc import Iterator
from html import escape

from ripperoni_scrapy.errors import DocumentError
from ripperoni_scrapy.formats.openapi.prose import code, description, heading, value
from ripperoni_scrapy.formats.openapi.references import Part, References

_MOST_FIELDS = 500_000
_CHOICES = {"allOf": "All of", "oneOf": "One of", "anyOf": "Any of", "prefixItems": "In order"}
_FLAGS = {"nullable": "nullable", "readOnly": "read-only", "writeOnly": "write-only", "deprecated": "deprecated"}
_LIMITS = (
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength"),
    *("minItems", "maxItems", "uniqueItems", "pattern", "const", "default", "example"),
)


class Schemas:
    def __init__(self, references: References) -> None:
        self._references = references
        self._met: set[str] = set()
        self._unwritten: deque[str] = deque()
        self._count = 0
        root = references.root
        for place, named in (
            ("components/schemas", root["components"]["schemas"]),
            ("definitions", root["definitions"]),
        ):
            for name, _ in named.members():
                self._meet(f"{root.file}#/{place}/{name.replace('~', '~0').replace('/', '~1')}")

    def sections(self) -> Iterator[str]:
        """Yield each named schema, and then those that any other file has. Call it last."""
        if self._unwritten:
            yield heading(2, "Schemas")
        while self._unwritten:
            address = self._unwritten.popleft()
            schema = self._references.at(address)
            yield heading(3, _name_at(address))
            yield self.block(schema) if schema else f"<p>Its definition is missing: {code(address)}</p>"

    def block(self, schema: Part) -> str:
        kind = self._type_of(schema)
        return (f"<p>Type: {kind}</p>" if kind else "") + self._details(schema)

    def field(self, name: str, schema: Part, *marks: str, about: str = "") -> str:
        """Return a list item. `about` is a description from outside the schema, as a parameter has."""
        facts = ", ".join(filter(None, (self._type_of(schema), *marks)))
        return f"<li><p>{code(name)} {f'({facts})' if facts and name else facts}</p>{about}{self._details(schema)}</li>"

    def _meet(self, address: str) -> None:
        if address not in self._met:
            self._met.add(address)
            self._unwritten.append(address)

    def _type_of(self, schema: Part) -> str:
        if address := self._references.address_of(schema):
            self._meet(address)
            return code(_name_at(address))
        names = [str(entry.value) for entry in schema["type"].entries() if isinstance(entry.value, str)]
        kind = escape(schema.text("type") or " or ".join(names))
        if element := self._type_of(schema["items"]) if schema.has("items") else "":
            kind = f"{kind or 'array'} of {element}"
        flags = [word for key, word in _FLAGS.items() if schema[key].value is True]
        return ", ".join(filter(None, (kind, escape(schema.text("format")), *flags)))

    def _details(self, schema: Part) -> str:
        if not isinstance(schema.value, dict):
            return ""
        self._count += 1
        if self._count > _MOST_FIELDS:
            raise DocumentError(f"the specification has more than the limit of {_MOST_FIELDS:,} fields")
        html = description(schema.text("description") or schema.text("title"))
        if allowed := schema["enum"].entries():
            html += f"<div>Values: {', '.join(value(entry.value) for entry in allowed)}</div>"
        html += "".join(f"<div>{key}: {value(schema[key].value)}</div>" for key in _LIMITS if schema.has(key))
        html += "".join(f"<div>example: {value(entry.value)}</div>" for entry in schema["examples"].entries())
        html += self._details(schema["items"]) + self._fields(schema)
        for key, label in _CHOICES.items():
            if choices := schema[key].entries():
                html += f"<p>{label}:</p><ul>{''.join(self.field('', choice) for choice in choices)}</ul>"
        return html

    def _fields(self, schema: Part) -> str:
        required = {entry.value for entry in schema["required"].entries() if isinstance(entry.value, str)}
        members = [*schema["properties"].members(), *schema["patternProperties"].members()]
        items = [self.field(name, member, "required" if name in required else "") for name, member in members]
        further = schema["additionalProperties"]
        if isinstance(further.value, dict) and further.value:
            items.append(self.field("*", further, "any other name"))
        return f"<ul>{''.join(items)}</ul>" if items else ""


def _name_at(address: str) -> str:
    """Return the last step of a reference, or the name of its file."""
    file, _, pointer = address.partition("#")
    return pointer.rpartition("/")[2].replace("~1", "/").replace("~0", "~") or file.rpartition("/")[2].partition(".")[0]
