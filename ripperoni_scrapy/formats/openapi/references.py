"""Parse a specification's files, and follow the references between their parts."""

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote, urljoin

import msgspec
import yaml
from jsonpath import JSONPointer, JSONPointerError

from ripperoni_scrapy.errors import DocumentError

_MOST_STEPS = 30
_BOOLEAN = "tag:yaml.org,2002:bool"
_ONLY_IN_YAML_1_1 = (_BOOLEAN, "tag:yaml.org,2002:timestamp", "tag:yaml.org,2002:value")


class _Loader(yaml.CSafeLoader):
    """OpenAPI asks for YAML 1.2, in which `on`, `NO` and a date are strings."""

    yaml_implicit_resolvers = {
        first: [resolver for resolver in resolvers if resolver[0] not in _ONLY_IN_YAML_1_1]
        for first, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }


_Loader.add_implicit_resolver(_BOOLEAN, re.compile(r"(?:[Tt]rue|[Ff]alse|TRUE|FALSE)$"), list("tTfF"))


class Part(msgspec.Struct, frozen=True):
    """This is a value and the file that it is in. Where a value has the wrong type, it reads as if it were absent."""

    value: Any
    file: str

    def __getitem__(self, key: str) -> Part:
        return Part(self.value.get(key) if isinstance(self.value, dict) else None, self.file)

    def has(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def text(self, key: str) -> str:
        value = self[key].value
        return str(value) if isinstance(value, str | int | float) else ""

    def entries(self) -> list[Part]:
        return [Part(entry, self.file) for entry in self.value] if isinstance(self.value, list) else []

    def members(self) -> Iterator[tuple[str, Part]]:
        for name, value in self.value.items() if isinstance(self.value, dict) else ():
            yield str(name), Part(value, self.file)


class References:
    def __init__(self, text: str, url: str, others: Mapping[str, str]) -> None:
        self._others = others
        self._files = {url: _parse(text, "the specification")}
        self.root = Part(self._files[url], url)
        self.wanted: set[str] = set()
        """These files are referred to, and have not been fetched."""

    def address_of(self, part: Part) -> str | None:
        """Return the whole address that the part refers to, if it is a reference."""
        file, _, pointer = part.text("$ref").partition("#")
        if not (file or pointer):
            return None
        return f"{urljoin(part.file, file) if file else part.file}#{unquote(pointer)}"

    def at(self, address: str) -> Part | None:
        file, _, pointer = address.partition("#")
        if file not in self._files:
            if file not in self._others:
                self.wanted.add(file)
                return None
            self._files[file] = _parse(self._others[file], file)
        if self._files[file] is None:
            return None
        try:
            return Part(JSONPointer(pointer, unicode_escape=False).resolve(self._files[file]), file)
        except JSONPointerError, ValueError:
            return None

    def followed(self, part: Part) -> Part:
        """Return what the part refers to, with what stands beside the reference. One that leads nowhere stays."""
        for _ in range(_MOST_STEPS):
            address = self.address_of(part)
            target = self.at(address) if address else None
            if target is None or not isinstance(target.value, dict):
                break
            beside = {key: value for key, value in part.value.items() if key != "$ref"}
            part = Part(target.value | beside, target.file)
        return part


def _parse(text: str, name: str) -> Any:
    try:
        if text.lstrip().startswith("{"):
            return msgspec.json.decode(text)
        return yaml.load(text, _Loader)
    except (msgspec.DecodeError, yaml.YAMLError, ValueError) as error:
        raise DocumentError(f"{name} is not valid JSON or YAML: {' '.join(str(error).split()):.200}") from None
    except RecursionError:
        raise DocumentError(f"{name} is nested too deeply") from None
