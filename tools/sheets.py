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
    key, problems = normalize("NFC", secret).encode(), []
    for i, kind in enumerate(kinds):
        message = f"{kind} {kinds[:i].count(kind)} {student.identity}".encode()
        problems.append(practice(kind, hmac.new(key, message, "sha256").hexdigest()))
    return problems


def pages(title: str, work: dict[Student, list[Problem]]) -> dict[str, str]:
    look = jinja2.FileSystemLoader(Path(__file__).with_name("paper"))
    templates = jinja2.Environment(loader=look, autoescape=True, trim_blocks=True)
    templates.filters["markdown"] = MarkdownIt("js-default").render
    templates.filters["number"] = written
    names = "key.html", "sheets.html"
    return {name: templates.get_template(name).render(title=title, work=work) for name in names}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python3 course.py sheets", description=__doc__)
    add = parser.add_argument
    add("class_list", type=Path, help="a CSV file with a header, and a row for each student")
    add("--secret", required=True, help="a phrase of your own; a new one gives new problems")
    choice = f"of {', '.join(KINDS)}; repeat a kind for more of it (default: one of each)"
    add("--kinds", nargs="+", choices=KINDS, default=[*KINDS], metavar="KIND", help=choice)
    add("--title", default="Decision trees", help="the heading of each sheet")
    add("--out", type=Path, default=PRIVATE, help="the folder (default: my_work/sheets)")
    add("--name", nargs="+", default=[], metavar="HEADING", help="the column(s) of the names")
    add("--number", nargs=1, default=[], metavar="HEADING", help="the column of student numbers")
    add("--encoding", default="utf-8", help="of the list, such as cp949 (default: utf-8)")
    given = parser.parse_args(arguments)
    if len(given.secret.strip()) < SHORTEST_SECRET:
        parser.error(f"--secret needs {SHORTEST_SECRET} characters or more, to be hard to guess")
    return given


def main(arguments: Sequence[str]) -> None:
    given = parse(arguments)
    path, folder = given.class_list.expanduser(), given.out.expanduser().resolve()
    try:
        students, notes = read_class(path, given.name, given.number, given.encoding)
    except (BadList, OSError) as fault:
        sys.exit(f"{path}: {fault}\nNothing was written.")
    print(*notes, f"Students: {len(students)}", sep="\n", file=sys.stderr)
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
