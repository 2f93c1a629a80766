"""Read what lies on top of a page: the values of a form, typed notes, and marks that strike text out."""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from ripperoni_scrapy.formats.pdf.graphics import Box
from ripperoni_scrapy.formats.pdf.native import read_string

_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_WITH_TEXT = (pdfium.FPDF_FORMFIELD_TEXTFIELD, pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_KINDS_READ = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STRIKEOUT)
_PASSWORD = 1 << 13


class Overlay(NamedTuple):
    texts: list[tuple[Box, str]]
    strokes: list[Box]


def overlay_of(page: Any, form: Any) -> Overlay:
    """`form` is PDFium's handle for the document's form, which knows the values that fields inherit."""
    overlay = Overlay([], [])
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        if kind in _KINDS_READ and not pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
            if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
                overlay.strokes.extend(_strokes_of(annotation))
            elif text := " ".join(_text_of(annotation, kind, form).split()):
                overlay.texts.append((_box_of(annotation), text))
        pdfium.FPDFPage_CloseAnnot(annotation)
    return overlay


def _text_of(annotation: Any, kind: int, form: Any) -> str:
    if kind == pdfium.FPDF_ANNOT_FREETEXT:
        return read_string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
    field = pdfium.FPDFAnnot_GetFormFieldType(form, annotation) if form else None
    if field in _BOXES:
        state = read_string(pdfium.FPDFAnnot_GetStringValue, annotation, b"AS")
        return "☒" if state not in ("", "Off") or pdfium.FPDFAnnot_IsChecked(form, annotation) else "☐"
    if field in _WITH_TEXT and not pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD:
        options = range(pdfium.FPDFAnnot_GetOptionCount(form, annotation))
        chosen = [index for index in options if pdfium.FPDFAnnot_IsOptionSelected(form, annotation, index)]
        labels = [read_string(pdfium.FPDFAnnot_GetOptionLabel, form, annotation, index) for index in chosen]
        return ", ".join(labels) or read_string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)
    return ""


def _box_of(annotation: Any) -> Box:
    box = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, box)
    left, right = sorted((box.left, box.right))
    bottom, top = sorted((box.bottom, box.top))
    return Box(left, bottom, right, top)


def _strokes_of(annotation: Any) -> Iterator[Box]:
    corners = pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        if pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, ctypes.byref(corners)):
            xs, ys = (corners.x1, corners.x2, corners.x3, corners.x4), (corners.y1, corners.y2, corners.y3, corners.y4)
            middle = (min(ys) + max(ys)) / 2
            yield Box(min(xs), middle, max(xs), middle)
