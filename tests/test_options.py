import subprocess
import sys
from pathlib import Path

import pytest

from ripperoni_scrapy.errors import SetupError
from ripperoni_scrapy.options import Options


def test_text_from_the_command_line_means_the_same_as_python_values():
    typed = {"RIPPERONI_PRUNE": "Yes", "RIPPERONI_JS": "Never", "RIPPERONI_DROP": ".a, .b", "RIPPERONI_WORKERS": "2"}
    typed |= {"RIPPERONI_FIELDS": '{"a": ["b"]}', "RIPPERONI_OUTPUT_DIR": "out"}
    native = {"RIPPERONI_PRUNE": True, "RIPPERONI_JS": "never", "RIPPERONI_DROP": [".a, .b"], "RIPPERONI_WORKERS": 2}
    native |= {"RIPPERONI_FIELDS": {"a": ["b"]}, "RIPPERONI_OUTPUT_DIR": Path("out")}
    assert Options.from_settings(typed) == Options.from_settings(native) != Options()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("RIPERONI_JS", "never"),
        ("ripperoni_js", "never"),
        ("RIPPERONI_JS", "sometimes"),
        ("RIPPERONI_PRUNE", "maybe"),
        ("RIPPERONI_WORKERS", "0"),
        ("RIPPERONI_KEEP", "a[["),
        ("RIPPERONI_FIELDS", "{not json"),
        ("RIPPERONI_FIELDS", {"a": "//b["}),
        ("RIPPERONI_EXTRACTOR", "readability"),
        ("RIPPERONI_SERIALIZER", "pathlib.Path"),
    ],
)
def test_a_wrong_setting_is_named(name, value):
    with pytest.raises(SetupError, match=name):
        Options.from_settings({name: value})


def test_a_wrong_secret_is_not_repeated():
    with pytest.raises(SetupError) as error:
        Options.from_settings({"RIPPERONI_AUTH": "hunter2"})
    assert "hunter2" not in str(error.value)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys; from ripperoni_scrapy import Document; "
    code += "print({'scrapy', 'trafilatura', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
