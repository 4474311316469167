"""XML and zip files."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from stepreg.document.characters import defused


def add(parent: Element, path: str, text: str = "", attributes: Mapping[str, str] = {}) -> Element:
    """Add nested XML elements, such as "name/text". The last gets the text and the attributes."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = defused(text)
    parent.attrib.update({name: defused(value) for name, value in attributes.items()})
    return parent


def xml_file(root: Element) -> bytes:
    indent(root, " ")
    return tostring(root, encoding="UTF-8", xml_declaration=True)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The entries are undated, so the same files always give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
