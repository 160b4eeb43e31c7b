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
from typing import NamedTuple
from unicodedata import normalize

from cartlib.inputs.text_checks import plain

Row = list[str]
Rows = dict[int, Row]  # by the line on which each starts
SEPARATORS = ",;\t|"
# The headings of each part of a name, in the order in which the parts are printed.
NAME_HEADINGS = {
    "leading family name": ["성"],
    "name": ["name", "names", "full name", "student", "student name", "이름", "성명"],
    "first name": ["first", "first name", "given name", "given names", "forename"],
    "last name": ["last", "last name", "family name", "surname"],
}
NUMBER_HEADINGS = [
    "id",
    "id number",
    "number",
    "student id",
    "student no",
    "student number",
    "학번",
]


class BadList(Exception):
    """The list cannot be read without a guess. The message says what to change."""


@dataclass(frozen=True)
class Student:
    name: str
    number: str  # empty if the list has none

    @property
    def identity(self) -> str:
        """What tells this student from the others, however it was typed."""
        return plain(self.number or self.name)


class Columns(NamedTuple):
    """Where in a row a student is."""

    of_name: list[int]  # its parts, in order
    of_number: list[int]  # one, or none


def letters(heading: str) -> str:
    """A heading without its case, spaces and punctuation."""
    spelt_out = plain(heading).replace("#", "number")
    return re.sub(r"[\W_]", "", spelt_out)


def find(header: Row, headings: Sequence[str]) -> list[int]:
    """The places of the cells that are among these headings."""
    wanted = {letters(heading) for heading in headings}
    return [i for i, cell in enumerate(header) if cell and letters(cell) in wanted]


def is_blank(cells: Row) -> bool:
    return not "".join(cells).strip()


def split(text: str, separator: str, strict: bool = False) -> Rows:
    """The rows that are not blank."""
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    rows = {}
    line = 1
    try:
        for row in reader:
            if not is_blank(row):
                rows[line] = [normalize("NFC", cell) for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadList(f"Line {line} has a stray quotation mark ({error}).") from None
    return rows


def find_header(text: str, chosen: Sequence[str]) -> tuple[str, int]:
    """The separator, and the first line on which it gives the most headings that we know."""
    known = list(chosen) + NUMBER_HEADINGS
    for headings in NAME_HEADINGS.values():
        known += headings
    scores = {}
    for separator in SEPARATORS:
        for line, row in split(text, separator).items():
            n_known = len(find(row, known))
            if n_known:  # among equals, the earlier line wins, and then the wider row
                scores[separator, line] = (n_known, -line, len(row))
    if not scores:
        raise BadList(
            "No line is a header that we know. Put one above the students, such as 'Name' or "
            "'Name,Student number', or give the heading of the names with --name."
        )
    return max(scores, key=lambda place: scores[place])


def column(header: Row, headings: Sequence[str], option: str) -> list[int]:
    """The place of the column with one of these headings, in a list that is empty if none has."""
    found = find(header, headings)
    if len(found) > 1:
        rivals = " and ".join(repr(header[i]) for i in found)
        raise BadList(f"The columns {rivals} both fit. Choose with {option}, or rename one.")
    return found


def usual_name_parts(header: Row) -> list[list[str]]:
    """For each part of a name that is worth looking for in this header, its usual headings."""
    parts = dict(NAME_HEADINGS)
    if find(header, parts["first name"]) and find(header, parts["last name"]):
        del parts["name"]  # it would say the same again
    return list(parts.values())


def find_columns(header: Row, names: Sequence[str], number: Sequence[str]) -> Columns:
    """The columns that `names` and `number` choose, or else those with the usual headings."""
    for heading in (*names, *number):
        if not find(header, [heading]):
            raise BadList(f"No column is headed {heading!r}. The header is {header}.")
    of_number = column(header, number or NUMBER_HEADINGS, "--number")

    candidates = list(header)
    if names:
        parts = [[name] for name in names]
    else:
        parts = usual_name_parts(header)
        for i in of_number:  # one that was chosen may have a name's heading, such as "Student"
            candidates[i] = ""
    of_name = []
    for headings in parts:
        of_name += column(candidates, headings, "--name")
    if not of_name:
        raise BadList(f"Which of the columns {header} has the names? Say with --name.")
    return Columns(of_name=of_name, of_number=of_number)


def check_shape(rows: Rows, header: Row, separator: str) -> None:
    """A separator in a name shifts the cells after it, and a stray quote swallows whole lines."""
    last_headed = max(i for i, cell in enumerate(header) if cell.strip())
    # Some programs end every row with empty cells, so those that all rows have are allowed.
    shortest_row = min(len(row) for row in rows.values())
    most_cells = max(len(header), shortest_row)
    headings = {plain(cell) for cell in header}
    for line, row in rows.items():
        unheaded = row[last_headed + 1 :]
        if not is_blank(unheaded) or len(row) > most_cells:
            raise BadList(
                f"Line {line}, {row}, has more cells than the header, {header}. Give each column "
                f"a heading, and put a name that contains {separator!r} in double quotes."
            )
        if any("\n" in cell for cell in row):
            raise BadList(f"A quoted cell runs on from line {line}. Keep each student to one line.")
        if {plain(cell) for cell in row} == headings:
            raise BadList(f"Line {line} repeats the header. Delete it.")


def words_at(row: Row, places: list[int]) -> str:
    """The words in these cells, with one space between them. A short row may lack a cell."""
    words = []
    for i in places:
        if i < len(row):
            words += row[i].split()
    return " ".join(words)


def students_in(rows: Rows, columns: Columns) -> list[Student]:
    """A student for each row. Each must be complete, and differ from the others."""
    students = []
    line_of: dict[str, int] = {}  # by identity
    for line, row in rows.items():
        student = Student(
            name=words_at(row, columns.of_name),
            number=words_at(row, columns.of_number),
        )
        if not student.name or (columns.of_number and not student.number):
            lacking = "student number" if student.name else "name"
            raise BadList(f"Line {line}, {row}, has no {lacking}. Fill it in, or delete the line.")
        if student.identity in line_of:
            first = line_of[student.identity]
            raise BadList(
                f"Lines {first} and {line} both have {student.number or student.name!r}. If they "
                "are one student, delete a line. If not, give each a student number of their own, "
                "or choose a column that tells them apart with --number."
            )
        line_of[student.identity] = line
        students.append(student)
    return students


def read_class(
    path: Path, names: Sequence[str] = (), number: Sequence[str] = (), encoding: str = "utf-8"
) -> tuple[list[Student], list[str]]:
    """The students, and notes on how the list was read. `names` and `number` choose columns."""
    try:
        text = path.read_text(encoding).lstrip("\ufeff")  # the mark that Excel puts first
    except (UnicodeError, LookupError):
        raise BadList(
            f"It is not {encoding} text. Save it as 'CSV UTF-8', or give its encoding, as in "
            "--encoding cp1252, cp949 or utf-16."
        ) from None
    separator, header_line = find_header(text, [*names, *number])
    rows = split(text, separator, strict=True)
    header = rows[header_line]
    body = {line: row for line, row in rows.items() if line > header_line}
    columns = find_columns(header, names, number)
    if not body:
        raise BadList(f"There are no students under the header, on line {header_line}.")
    check_shape(body, header, separator)

    notes = []
    for line, row in rows.items():
        if line < header_line:
            notes.append(f"Left out, above the header: line {line}, {row}")
    name_headings = [header[i] for i in columns.of_name]
    number_headings = [header[i] for i in columns.of_number]
    notes.append(f"Names: {name_headings}")
    notes.append(f"Student numbers: {number_headings or 'none found'}")
    return students_in(body, columns), notes
