"""Bind the functions of PDFium that are called for every word or shape.

They take and give plain numbers for pointers, which can be compared and which make a call much cheaper.
"""

import ctypes
from collections.abc import Callable
from ctypes import c_double, c_int, c_void_p
from typing import Any

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]


def address_of(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


def read_string(getter: Callable[..., int], *arguments: object) -> str:
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _bind(function: Any, result: Any, *arguments: Any) -> Callable[..., Any]:
    return ctypes.PYFUNCTYPE(result, *arguments)(address_of(function))


get_text_object = _bind(pdfium.FPDFText_GetTextObject, c_void_p, c_void_p, c_int)
get_char_origin = _bind(pdfium.FPDFText_GetCharOrigin, c_int, c_void_p, c_int, c_void_p, c_void_p)
get_char_box = _bind(pdfium.FPDFText_GetLooseCharBox, c_int, c_void_p, c_int, c_void_p)
get_char_matrix = _bind(pdfium.FPDFText_GetMatrix, c_int, c_void_p, c_int, c_void_p)
get_font_size = _bind(pdfium.FPDFText_GetFontSize, c_double, c_void_p, c_int)
get_font = _bind(pdfium.FPDFTextObj_GetFont, c_void_p, c_void_p)
get_object = _bind(pdfium.FPDFPage_GetObject, c_void_p, c_void_p, c_int)
get_object_type = _bind(pdfium.FPDFPageObj_GetType, c_int, c_void_p)
get_object_bounds = _bind(pdfium.FPDFPageObj_GetBounds, c_int, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p)
