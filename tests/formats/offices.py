"""Builds small office files."""

from io import BytesIO
from zipfile import ZipFile

SCHEMAS = "http://schemas.openxmlformats.org"
KINDS = f"{SCHEMAS}/officeDocument/2006/relationships"
WORD = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"'
SHEET = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{KINDS}"'
TYPES = "application/vnd.openxmlformats-officedocument"


def relations(*entries):
    listed = "".join(
        f'<Relationship Id="r{number}" Type="{KINDS}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if "://" in target else "/>")
        for number, (kind, target) in enumerate(entries, 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def package(main, kind, parts):
    types = (
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/{main}" ContentType="{TYPES}.{kind}.main+xml"/>'
    )
    content = BytesIO()
    with ZipFile(content, "w") as file:
        file.writestr("[Content_Types].xml", f'<Types xmlns="{SCHEMAS}/package/2006/content-types">{types}</Types>')
        file.writestr("_rels/.rels", relations(("officeDocument", main)))
        for name, xml in parts.items():
            file.writestr(name, xml)
    return content.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def docx(body, **others):
    parts = {f"word/{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in others.items()}
    parts["word/_rels/document.xml.rels"] = relations(*((name, f"{name}.xml") for name in others))
    parts["word/document.xml"] = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return package("word/document.xml", "wordprocessingml.document", parts)


def cell(place, value):
    if isinstance(value, str) and value.startswith("="):
        return f'<c r="{place}"><f>{value[1:]}</f><v/></c>'
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>' if value else ""
    return f'<c r="{place}"><v>{value}</v></c>'


def xlsx(rows, after="", related=(), parts=(), hidden=()):
    data = ""
    for number, row in enumerate(rows, 1):
        cells = "".join(cell(f"{column}{number}", value) for column, value in zip("ABCDEFGH", row, strict=False))
        data += f'<row r="{number}" hidden="{int(number in hidden)}">{cells}</row>'
    own = {
        "xl/workbook.xml": f'<workbook {SHEET}><sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relations(("worksheet", "worksheets/sheet1.xml")),
        "xl/worksheets/sheet1.xml": f"<worksheet {SHEET}><sheetData>{data}</sheetData>{after}</worksheet>",
        "xl/worksheets/_rels/sheet1.xml.rels": relations(*related),
    }
    return package("xl/workbook.xml", "spreadsheetml.sheet", own | dict(parts))
