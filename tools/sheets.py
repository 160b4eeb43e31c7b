"""Make a printable sheet of problems for each student, and a separate key."""

import argparse
import hmac
import sys
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

import jinja2
from markdown_it import MarkdownIt
from tqdm import tqdm

from cartlib.teaching.problems import KINDS, practice
from cartlib.teaching.working import Problem, written

from .class_list import BadList, Student, read_class
from .lectures import ROOT

PRIVATE = ROOT / "my_work" / "sheets"  # git ignores it, so the site and its zip file leave it out
SHORTEST_SECRET = 12  # a student can try guesses at the secret against their own sheet


def problems_for(student: Student, kinds: Sequence[str], secret: str) -> list[Problem]:
    """Each depends on the secret, the student and the kind, and on nothing else in the list."""
    key = normalize("NFC", secret).encode()
    problems = []
    for i, kind in enumerate(kinds):
        n_earlier = kinds[:i].count(kind)  # so that a repeated kind gives another problem
        message = f"{kind} {n_earlier} {student.identity}".encode()
        seed = hmac.new(key, message, "sha256").hexdigest()
        problems.append(practice(kind, seed))
    return problems


def pages(title: str, work: dict[Student, list[Problem]]) -> dict[str, str]:
    """The key and the sheets, as HTML, by the names of their files."""
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("paper"))
    templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    templates.filters["markdown"] = MarkdownIt("js-default").render
    templates.filters["number"] = written
    names = ["key.html", "sheets.html"]
    return {name: templates.get_template(name).render(title=title, work=work) for name in names}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python3 course.py sheets", description=__doc__)
    parser.add_argument(
        "class_list",
        type=Path,
        help="a CSV file with a header, and a row for each student",
    )
    parser.add_argument(
        "--secret",
        required=True,
        help="a phrase of your own; a new one gives new problems",
    )
    parser.add_argument(
        "--kinds",
        nargs="+",
        choices=KINDS,
        default=list(KINDS),
        metavar="KIND",
        help=f"of {', '.join(KINDS)}; repeat a kind for more of it (default: one of each)",
    )
    parser.add_argument(
        "--title",
        default="Decision trees",
        help="the heading of each sheet",
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=PRIVATE,
        help="the folder (default: my_work/sheets)",
    )
    parser.add_argument(
        "--name",
        nargs="+",
        default=[],
        metavar="HEADING",
        help="the column(s) of the names",
    )
    parser.add_argument(
        "--number",
        nargs=1,
        default=[],
        metavar="HEADING",
        help="the column of student numbers",
    )
    parser.add_argument(
        "--encoding",
        default="utf-8",
        help="of the list, such as cp949 (default: utf-8)",
    )
    given = parser.parse_args(arguments)
    if len(given.secret.strip()) < SHORTEST_SECRET:
        parser.error(f"--secret needs {SHORTEST_SECRET} characters or more, to be hard to guess")
    return given


def main(arguments: Sequence[str]) -> None:
    given = parse(arguments)
    path = given.class_list.expanduser()
    folder = given.out.expanduser().resolve()
    try:
        students, notes = read_class(path, given.name, given.number, given.encoding)
    except (BadList, OSError) as fault:
        sys.exit(f"{path}: {fault}\nNothing was written.")
    for note in notes:
        print(note, file=sys.stderr)
    print(f"Students: {len(students)}", file=sys.stderr)
    waiting = tqdm(students, unit="sheet", delay=2, leave=False)
    work = {student: problems_for(student, given.kinds, given.secret) for student in waiting}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, page in pages(given.title, work).items():
            (folder / name).write_text(page, "utf-8", newline="\n")
    except OSError as fault:
        sys.exit(f"Cannot write to {folder}: {fault}")
    print(f"Print {folder / 'sheets.html'}\nKeep  {folder / 'key.html'}")


if __name__ == "__main__":
    main(sys.argv[1:])
