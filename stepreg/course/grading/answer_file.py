"""Reading the file that a student's page saves. Nothing in it is trusted."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from stepreg.course.assignments.store import Record
from stepreg.course.grading.submission import Submission
from stepreg.course.grading.uploads import MAX_ANSWER_BYTES, Upload
from stepreg.course.lms.downloads import uploader_of
from stepreg.document.characters import defused

_LITTER = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")
_ADVICE = {
    ".html": "It is a web page, not the answer file that the page saves.",
    ".zip": "It is a zip. Unzip it, or give it to `stepreg grade` by its own name.",
    ".csv": "It is a table. If it holds the class's answers, give it by its own name.",
}


class AnswerFile(BaseModel):
    format: Literal[1]
    assignment: str
    title: str = ""
    id: str
    page: str
    saved: AwareDatetime
    answers: dict[str, str]


def read_upload(upload: Upload, record: Record, pages: Mapping[str, str]) -> Submission:
    """`pages` gives the student's id for each page's code."""
    submission = Submission(defused(upload.name), uploader=uploader_of(upload.name))
    if _LITTER.search(upload.name):
        return submission.reject("ignored", "The operating system made it.")
    file = _parsed(upload)
    if file is None:
        return _unread(submission, upload)
    submission.claims = defused(file.id[:200])
    if file.assignment != record.code:
        return submission.reject("wrong-assignment", _other_assignment(file, record))
    submission.answers, submission.saved = file.answers, file.saved
    submission.paper = pages.get(file.page)
    return submission


def _parsed(upload: Upload) -> AnswerFile | None:
    try:
        content = upload.content if len(upload.content) <= MAX_ANSWER_BYTES else b""
        return AnswerFile.model_validate(json.loads(content))
    except (ValueError, ValidationError, RecursionError):
        return None


def _unread(submission: Submission, upload: Upload) -> Submission:
    ending = PurePosixPath(upload.name).suffix.lower().replace(".xlsx", ".csv")
    if upload.fault:
        return submission.reject("corrupt", upload.fault)
    if ending != ".json":
        return submission.reject("not-answers", _ADVICE.get(ending, "It is not an answer file."))
    if len(upload.content) > MAX_ANSWER_BYTES:
        return submission.reject("corrupt", f"It has over {MAX_ANSWER_BYTES:,} bytes.")
    if claim := re.search(rb'"id": ?"([^"\\]{1,200})"', upload.content):
        submission.claims = defused(claim[1].decode("utf-8", "replace"))
    fault = "It is cut short, or has been edited." if upload.content else "It has nothing in it."
    return submission.reject("corrupt", fault)


def _other_assignment(file: AnswerFile, record: Record) -> str:
    if file.title == record.settings.title:
        return "It is from another folder that `stepreg assign` made under the same title."
    return f"It is for '{defused(file.title[:80])}'."
