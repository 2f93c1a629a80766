"""Read a scanned page with the system's Tesseract, which contacts nobody."""

import os
import shutil
import subprocess
from functools import cache
from html import escape

from ripperoni_scrapy.errors import DocumentError, SetupError

_INSTALL = "apt install tesseract-ocr, or brew install tesseract"
_PACKS = {
    "ar": "ara",
    "bg": "bul",
    "cs": "ces",
    "da": "dan",
    "de": "deu",
    "el": "ell",
    "en": "eng",
    "es": "spa",
    "fi": "fin",
    "fr": "fra",
    "he": "heb",
    "hi": "hin",
    "hu": "hun",
    "it": "ita",
    "ja": "jpn",
    "ko": "kor",
    "nb": "nor",
    "nl": "nld",
    "no": "nor",
    "pl": "pol",
    "pt": "por",
    "ro": "ron",
    "ru": "rus",
    "sv": "swe",
    "tr": "tur",
    "uk": "ukr",
    "vi": "vie",
    "zh": "chi_sim",
}
_MOST_LANGUAGES = 3


def check_tesseract() -> None:
    if shutil.which("tesseract") is None:
        raise SetupError(f"RIPPERONI_OCR needs Tesseract, which is not on PATH: {_INSTALL}")


def read_scan(picture: bytes, language: str) -> str:
    """Return the HTML of a page's paragraphs. `language` is the one that the document states, if any."""
    text = _tesseract("stdin", "stdout", "-l", _packs_for(language), picture=picture)
    paragraphs = (" ".join(paragraph.split()) for paragraph in text.split("\n\n"))
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs if paragraph)


def _packs_for(language: str) -> str:
    """With no language stated, a few installed ones are all tried, as somebody has chosen them."""
    pack = _PACKS.get(language.partition("-")[0].lower())
    if pack is None:
        return "+".join(_installed()) if len(_installed()) <= _MOST_LANGUAGES else "eng"
    if pack not in _installed():
        package = f"tesseract-ocr-{pack.replace('_', '-')}"
        raise DocumentError(f"Tesseract lacks the language of its scanned pages: install {package}")
    return pack


@cache
def _installed() -> list[str]:
    _title, *packs = _tesseract("--list-langs").splitlines()
    return sorted(set(packs) - {"osd"}, key=lambda pack: (pack != "eng", pack))


def _tesseract(*arguments: str, picture: bytes = b"") -> str:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}  # the workers already use the cores
    done = subprocess.run(["tesseract", *arguments], input=picture, capture_output=True, env=environment, check=False)
    if done.returncode:
        raise DocumentError(f"Tesseract failed: {done.stderr.decode(errors='replace').strip():.160}")
    return done.stdout.decode(errors="replace")
