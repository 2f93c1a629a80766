"""Turn a text into a vector with a sentence model in ONNX form. Only `fetch_model` contacts anybody."""

import os
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
lazy import tract  # type: ignore[import-untyped]
lazy from huggingface_hub import constants as hub_settings
lazy from huggingface_hub import snapshot_download
lazy from tokenizers import Tokenizer

from ripperoni_scrapy.errors import SetupError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
NEEDS_EXTRA = 'search by meaning needs the extra: pip install ".[semantic]"'

_GRAPHS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_MOST_TOKENS = 128
"""The time grows faster than the length, and a section says early on what it is about."""
_LONGEST_TEXT = 1500
_LONGEST_TIMEOUT = 24 * 3600


def has_extra() -> bool:
    return all(map(find_spec, ("tract", "tokenizers", "huggingface_hub")))


def fetch_model(name: str) -> Path:
    """Return the folder of a model, which is downloaded from the Hugging Face hub unless `name` is a folder."""
    if Path(name).is_dir():
        return Path(name).resolve()
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # A timeout of years, set to mean none at all, would overflow in the hub's HTTP client.
    hub_settings.HF_HUB_ETAG_TIMEOUT = min(hub_settings.HF_HUB_ETAG_TIMEOUT, _LONGEST_TIMEOUT)
    try:
        return Path(snapshot_download(name, allow_patterns=[*_GRAPHS, _TOKENIZER]))
    except Exception as error:  # the hub's client passes on those of its HTTP library
        raise SetupError(f"the model {name!r} is no folder, and could not be downloaded: {error!s:.200}") from None


class Encoder:
    """Several threads may use one at once."""

    def __init__(self, folder: Path) -> None:
        graph = next((folder / name for name in _GRAPHS if (folder / name).is_file()), None)
        if graph is None or not (folder / _TOKENIZER).is_file():
            raise SetupError(f"the model in {folder} lacks {_TOKENIZER} or {' or '.join(_GRAPHS)}")
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER)).compile()
            model = tract.onnx().load(graph)
            self._inputs = [model.input_name(number) for number in range(model.input_count())]
            for number in range(len(self._inputs)):
                model.set_input_fact(number, "1,S,i64")
            model.set_output_fact(0, None)
            self._model = model.into_model().into_runnable()
        except (tract.TractError, ValueError, OSError) as error:
            raise SetupError(f"the model in {folder} cannot be read: {error!s:.200}") from None

    def encode(self, text: str) -> NDArray[np.float32]:
        """Return the mean of the tokens' vectors, at a length of one."""
        ids = list(self._tokenizer.encode(text[:_LONGEST_TEXT], padding=None).ids)
        if len(ids) > _MOST_TOKENS:
            ids = ids[: _MOST_TOKENS - 1] + ids[-1:]
        tokens = np.array([ids], np.int64)
        others = {"attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        outputs = self._model.run([others.get(name, tokens) for name in self._inputs])
        vector: NDArray[np.float32] = outputs[0].to_numpy()[0].mean(axis=0)
        return vector / max(float(np.linalg.norm(vector)), 1e-9)
