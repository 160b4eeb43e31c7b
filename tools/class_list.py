"""Read a class list as people save one. Every cell is text, and no student is lost in silence.

`cartlib.read_table` takes the widest row for the header, so it cannot tell a title or a first
student from the header of a list of names. Here the header is known by its words.
"""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from cartlib.inputs.text_checks import plain

Row = list[str]
# The parts of a name are in the order in which they are printed.
HEADINGS = {
    "leading family name": "성",
    "name": "name, names, full name, student, student name, 이름, 성명",
    "first name": "first, first name, given name, given names, forename",
    "last name": "last, last name, family name, surname",
    "number": "id, id number, number, student id, student no, student number, 학번",
}


class BadList(Exception):
    pass


@dataclass(frozen=True)
class Student:
    name: str
    number: str  # empty if the list has none

    @property
    def identity(self) -> str:
        return plain(self.number or self.name)


def letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", plain(heading).replace("#", "number"))


def find(header: Row, headings: Sequence[str]) -> list[int]:
    wanted = {*map(letters, headings)}
    return [i for i, cell in enumerate(header) if cell and letters(cell) in wanted]


def split(text: str, separator: str, strict: bool = False) -> dict[int, Row]:
    """The rows that are not empty, by the line on which each starts."""
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    rows, line = {}, 1
    try:
        for row in reader:
            rows[line], line = [normalize("NFC", cell) for cell in row], reader.line_num + 1
    except csv.Error as error:
        raise BadList(f"Line {line} has a stray quotation mark ({error}).") from None
    return {line: row for line, row in rows.items() if "".join(row).strip()}


def find_header(text: str, chosen: Sequence[str]) -> tuple[str, int]:
    """The separator, and the first line on which it gives the most headings that we know."""
    known = [*chosen, *", ".join(HEADINGS.values()).split(", ")]
    scores = {
        (separator, line): (len(find(row, known)), -line, len(row))
        for separator in ",;\t|"
        for line, row in split(text, separator).items()
    }
    if not any(n_known for n_known, *_ in scores.values()):
        raise BadList(
            "No line is a header that we know. Put one above the students, such as 'Name' or "
            "'Name,Student number', or give the heading of the names with --name."
        )
    return max(scores, key=lambda place: scores[place])


def column(header: Row, headings: Sequence[str], option: str) -> list[int]:
    """The place of the column with one of these headings, in a list that is empty if none has."""
    if len(found := find(header, headings)) > 1:
        rivals = " and ".join(repr(header[i]) for i in found)
        raise BadList(f"The columns {rivals} both fit. Choose with {option}, or rename one.")
    return found


def columns(header: Row, names: Sequence[str], number: Sequence[str]) -> list[list[int]]:
    """The columns of the name, and that of the number if any: as chosen, or else by heading."""
    for heading in (*names, *number):
        if not find(header, [heading]):
            raise BadList(f"No column is headed {heading!r}. The header is {header}.")
    usual = {part: headings.split(", ") for part, headings in HEADINGS.items()}
    of_number = column(header, number or usual["number"], "--number")
    del usual["number"]
    if find(header, usual["first name"]) and find(header, usual["last name"]):
        del usual["name"]  # it would say the same again
    rest = header if names else ["" if i in of_number else h for i, h in enumerate(header)]
    parts = [[name] for name in names] or [*usual.values()]
    of_name = [i for headings in parts for i in column(rest, headings, "--name")]
    if not of_name:
        raise BadList(f"Which of the columns {header} has the names? Say with --name.")
    return [of_name, of_number]


def check_shape(rows: dict[int, Row], header: Row, separator: str) -> None:
    """A separator in a name shifts the cells after it, and a stray quote swallows whole lines."""
    width = max(i for i, cell in enumerate(header, 1) if cell.strip())
    padded = max(len(header), min(map(len, rows.values())))
    for line, row in rows.items():
        if "".join(row[width:]).strip() or len(row) > padded:
            raise BadList(
                f"Line {line}, {row}, has more cells than the header, {header}. Give each column "
                f"a heading, and put a name that contains {separator!r} in double quotes."
            )
        if any("\n" in cell for cell in row):
            raise BadList(f"A quoted cell runs on from line {line}. Keep each student to one line.")
        if {*map(plain, row)} == {*map(plain, header)}:
            raise BadList(f"Line {line} repeats the header. Delete it.")


def students_in(rows: dict[int, Row], of_name: list[int], of_number: list[int]) -> list[Student]:
    students: list[Student] = []
    lines: dict[str, int] = {}
    for line, row in rows.items():
        cells = (" ".join(row[i] for i in at if i < len(row)) for at in (of_name, of_number))
        student = Student(*(" ".join(text.split()) for text in cells))
        if not student.name or (of_number and not student.number):
            lacking = "student number" if student.name else "name"
            raise BadList(f"Line {line}, {row}, has no {lacking}. Fill it in, or delete the line.")
        if (first := lines.setdefault(student.identity, line)) != line:
            raise BadList(
                f"Lines {first} and {line} both have {student.number or student.name!r}. If they "
                "are one student, delete a line. If not, give each a student number of their own, "
                "or choose a column that tells them apart with --number."
            )
        students.append(student)
    return students


def read_class(
    path: Path, names: Sequence[str] = (), number: Sequence[str] = (), encoding: str = "utf-8"
) -> tuple[list[Student], list[str]]:
    """The students, and notes on how the list was read. `names` and `number` choose columns."""
    try:
        text = path.read_text(encoding).lstrip("\ufeff")
    except (UnicodeError, LookupError):
        raise BadList(
            f"It is not {encoding} text. Save it as 'CSV UTF-8', or give its encoding, as in "
            "--encoding cp1252, cp949 or utf-16."
        ) from None
    separator, top = find_header(text, [*names, *number])
    rows = split(text, separator, strict=True)
    header, body = rows[top], {line: row for line, row in rows.items() if line > top}
    of_name, of_number = columns(header, names, number)
    if not body:
        raise BadList(f"There are no students under the header, on line {top}.")
    check_shape(body, header, separator)
    notes = [f"Left out, above the header: line {n}, {row}" for n, row in rows.items() if n < top]
    notes.append(f"Names: {[header[i] for i in of_name]}")
    notes.append(f"Student numbers: {[header[i] for i in of_number] or 'none found'}")
    return students_in(body, of_name, of_number), notes
