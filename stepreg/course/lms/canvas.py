"""A QTI 1.2 package for Canvas: one quiz that draws each question, or a quiz for each variant."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from xml.etree.ElementTree import Element

from stepreg.course.asking import labelled
from stepreg.course.assignments.settings import Settings
from stepreg.course.assignments.sharing import each
from stepreg.course.lms.canvas_items import Item, item_xml, items_of
from stepreg.course.lms.markup import Markup
from stepreg.course.lms.packing import add, xml_file, zipped
from stepreg.course.lms.quiz import Version
from stepreg.document.characters import one_line

_FOLDER = "stepreg/"
_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_SETTINGS = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_OWN_DATA = "<p><i>Each question has its own numbers. Use only those shown here.</i></p>"


@dataclass(frozen=True)
class Written:
    version: Version
    item: Item
    xml: Element


def canvas_zip(settings: Settings, versions: Sequence[Version], separate: bool) -> bytes:
    """Unless they are `separate`, the versions must be `alike`."""
    markup = Markup.at(f"%24IMS-CC-FILEBASE%24/{_FOLDER}")
    by_version = each(partial(_items, markup, separate), versions, "Writing", 1)
    written = [item for items in by_version for item in items]
    quizzes = (
        _one_each(settings.title, written) if separate else [(settings.title, _groups(written))]
    )
    files: dict[str, bytes] = {}
    manifest = Element("manifest", identifier="stepreg", xmlns=_PACKAGE)
    add(manifest, "organizations")
    resources = add(manifest, "resources")
    for title, questions in quizzes:
        description = f"<p>{markup.inline(settings.instructions)}</p>"
        files |= _quiz(resources, title, description, questions)
    for name, content in markup.files.items():
        _resource(resources, name.replace(".", "-"), "webcontent", _FOLDER + name).set(
            "href", _FOLDER + name
        )
        files[_FOLDER + name] = content
    return zipped({"imsmanifest.xml": xml_file(manifest), **files})


def _items(markup: Markup, separate: bool, version: Version) -> list[Written]:
    """Drawn from a group, a question stands alone: it repeats what earlier parts said and did."""
    story, written = markup.story(version.question), []
    for item in items_of(version.tasks):
        earlier = version.tasks[: version.tasks.index(item.task)]
        said = "".join(markup.content([*labelled(t.part), *t.layout]) for t in earlier)
        context = story if separate else _OWN_DATA + story + _for_reference(said)
        solution = markup.blocks([b for t in [*earlier, item.task] for b in t.solution])
        title = f"{version.title} ({item.name}), variant {version.number}"
        ident = _ident(title + context + solution)
        written.append(
            Written(version, item, item_xml(item, ident, title, context, solution, markup))
        )
    return written


def _for_reference(earlier: str) -> str:
    lead = "<p><i>These parts lead up to the question. Do not answer them here.</i></p>"
    return f"<blockquote>{lead}{earlier}</blockquote>" if earlier else ""


def _ident(text: str) -> str:
    """Canvas overwrites whatever it imported earlier under the same identifier."""
    return "i" + hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:32]


def _one_each(title: str, written: Sequence[Written]) -> list[tuple[str, list[Element]]]:
    quizzes = defaultdict(list)
    for one in written:
        quizzes[f"{title}, version {one.version.number}"].append(one.xml)
    return list(quizzes.items())


def _groups(written: Sequence[Written]) -> list[Element]:
    groups = defaultdict(list)
    for one in written:
        groups[one.version.exercise, one.item.name].append(one)
    return [_group(members) for members in groups.values()]


def alike(versions: Sequence[Version]) -> list[Version]:
    """Canvas can mix only variants with the same parts. Of each exercise's, the commonest kind."""
    shapes = [(v.exercise, *((i.name, i.points) for i in items_of(v.tasks))) for v in versions]
    commonest = {shape[0]: shape for shape, _ in reversed(Counter(shapes).most_common())}
    return [v for v, shape in zip(versions, shapes, strict=True) if shape == commonest[v.exercise]]


def _group(members: list[Written]) -> Element:
    version, item = members[0].version, members[0].item
    title = f"{version.title} ({item.name})"
    group = Element("section", ident=_ident(members[0].xml.attrib["ident"]), title=one_line(title))
    selection = add(group, "selection_ordering/selection")
    add(selection, "selection_number", "1")
    add(selection, "selection_extension/points_per_item", item.points)
    group.extend(member.xml for member in members)
    return group


def _quiz(
    resources: Element, title: str, description: str, questions: list[Element]
) -> dict[str, bytes]:
    ident = _ident(title + "".join(question.attrib["ident"] for question in questions))
    root = Element("questestinterop", xmlns=_QTI)
    assessment = add(root, "assessment", attributes={"ident": ident, "title": title})
    add(assessment, "section", attributes={"ident": "root_section"}).extend(questions)
    meta = Element("quiz", identifier=ident, xmlns=_CANVAS)
    # The feedback holds the solutions, so it stays hidden until the instructor releases it.
    told = {"title": title, "description": description, "quiz_type": "assignment"}
    for name, value in {**told, "shuffle_answers": "false", "hide_results": "always"}.items():
        add(meta, name, value)
    paths = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    quiz = _resource(resources, ident, "imsqti_xmlv1p2", paths[0])
    add(quiz, "dependency", attributes={"identifierref": f"{ident}_meta"})
    _resource(resources, f"{ident}_meta", _SETTINGS, paths[1]).set("href", paths[1])
    return {paths[0]: xml_file(root), paths[1]: xml_file(meta)}


def _resource(resources: Element, ident: str, kind: str, path: str) -> Element:
    resource = add(resources, "resource", attributes={"identifier": ident, "type": kind})
    add(resource, "file", attributes={"href": path})
    return resource
