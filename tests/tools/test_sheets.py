"""The instructor's sheets: reading a class list, and what the sheets and the key may hold."""

import html
import re
import sys
from pathlib import Path
from unicodedata import normalize

import pytest

import course
from tools import sheets
from tools.class_list import Student, read_class
from tools.lectures import ROOT

SECRET = "a purple walrus, week one"
LIST = 'Name,Student ID\nAda Lovelace,007\n김민준,008\n"Turing, ""Alan""",7\nNA,010\nNA,011\n'
NAMES = ["Ada Lovelace", "김민준", 'Turing, "Alan"', "NA", "NA"]
CLASS = [*map(Student, NAMES, ["007", "008", "7", "010", "011"])]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(text, encoding="utf-8"):
    (path := Path("class.csv")).write_text(text, encoding, newline="")
    return path


def make(text, *options, secret=SECRET, kinds=("best_split", "information_gain")):
    sheets.main([str(save(text)), "--secret", secret, "--out", "out", "--kinds", *kinds, *options])
    return [Path("out", name).read_text("utf-8") for name in ("sheets.html", "key.html")]


def parts(page, tag):
    return re.findall(rf"(?s)<{tag}>(.*?)</{tag}>", page)


@pytest.mark.parametrize(
    "text",
    [
        LIST,
        "\ufeff" + LIST.replace("\n", "\r\n"),
        normalize("NFD", LIST),
        "Statistics 101, spring\n\n" + LIST.replace("\nNA", "\n,\n\nNA") + " , \n",
        LIST.replace("Name,Student ID", " NAME , student_no. "),
        LIST.replace("Name,Student ID", "이름,학번"),
        LIST.replace("\n", ",\n"),
        *(re.sub(r",(?! )", separator, LIST) for separator in ";\t|"),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text):
    assert read_class(save(text))[0] == CLASS


@pytest.mark.parametrize(
    "text, names",
    [
        ("Seminar\nname\nNull\nNA\n007\nTRUE\n", ["Null", "NA", "007", "TRUE"]),
        ("Surname;First name\nLovelace, Countess;Ada\n;Cher\n", ["Ada Lovelace, Countess", "Cher"]),
        ("No,Name,First name,Last name\n1,Ada L.,Ada,Lovelace\n", ["Ada Lovelace"]),
        ("성,이름\n김,민준\n", ["김 민준"]),
    ],
)
def test_names_alone(text, names):
    assert read_class(save(text))[0] == [Student(name, "") for name in names]


def test_columns_and_encoding_can_be_chosen():
    path = save("Nom;Prénom;Courriel\nCurie;Irène;ic@example.org\n", "cp1252")
    students, _ = read_class(path, ["prénom", "nom"], ["courriel"], "cp1252")
    assert students == [Student("Irène Curie", "ic@example.org")]


def test_what_stands_above_the_header_is_reported(capsys):
    make("Ada\nName\nZoë\n")  # sorted with its header
    assert "Left out, above the header: line 1, ['Ada']" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "No line is a header"),
        ("Ada\nAlan\n", "No line is a header"),
        ("Name\n\n", "no students"),
        ("Nom,ID\nAda,1\n", "has the names"),
        ("Name,Name\nAda,Alan\n", "both fit"),
        ("Name,ID,Student number\nAda,1,007\n", "'ID' and 'Student number' both fit"),
        ("Name\nAda King\nAlan\nada  KING\n", "Lines 2 and 4 both have"),
        (f"Name\n김민준\n{normalize('NFD', '김민준')}\n", "Lines 2 and 3 both have '김민준'"),
        ("Name,ID\nAda,007\nAlan,007\n", "Lines 2 and 3 both have '007'"),
        ("Name,ID\nAda,007\nAlan\n", "Line 3, .* has no student number"),
        ("Name,ID\nAda,007\n,008\n", "Line 3, .* has no name"),
        ("Name\nLovelace, Ada\n", "Line 2, .* more cells"),
        ("Name,ID,Note\nAlan,008,\nLovelace, Ada,007,\n", "Line 3, .* more cells"),
        ('Name\n"Ada\nAlan\n', "Line 2 has a stray quotation mark"),
        ('Name\n"Ada\nAlan"\n', "runs on from line 2"),
        ('Name,Note\nAda,"\nAlan,"\n', "runs on from line 2"),
        ("Name,ID\nAda,007\nID,Name\n008,Alan\n", "Line 3 repeats the header"),
    ],
)
def test_an_ambiguous_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(SystemExit, match=cause):
        make(text)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--secret", "trees"], "12 characters"),
        (["--kinds", "gini"], "invalid choice"),
        (["--number", "Email"], "No column is headed 'Email'"),
        (["--encoding", "ascii"], "not ascii text"),
        (["--out", "class.csv"], "Cannot write"),
    ],
)
def test_bad_options_write_nothing(options, cause, capsys):
    with pytest.raises(SystemExit) as stop:
        make(LIST, *options)
    assert cause in f"{stop.value} {capsys.readouterr().err}"
    assert [*Path().iterdir()] == [Path("class.csv")] and Path("class.csv").read_text(
        "utf-8"
    ) == LIST


def test_problems_depend_on_the_student_and_the_secret_alone():
    def questions(text, **options):
        return [tuple(parts(s, "div")) for s in parts(make(text, **options)[0], "section")]

    header, *rows = LIST.replace("Lovelace", "King").splitlines()
    first = questions(LIST)
    assert len({*first}) == len(CLASS)
    assert questions("\n".join([header, "Grace,001", *rows[::-1]]))[:0:-1] == first
    assert {*questions(LIST, secret=SECRET + "!")}.isdisjoint(first)
    longer = questions(LIST, kinds=["information_gain", "best_split", "best_split"])
    assert [(b, a) for a, b, _ in longer] == first and all(b != c for _, b, c in longer)


def test_the_key_solves_the_sheets_which_hold_only_questions():
    kinds = [*sheets.KINDS]
    sheet, key = make("Name\nAda\n", kinds=kinds)
    problems = sheets.problems_for(Student("Ada", ""), kinds, SECRET)
    for question, worked in zip(parts(sheet, "div"), parts(key, "article"), strict=True):
        assert question in worked
    answers = pytest.approx([problem.answer for problem in problems], abs=0.000501)
    assert [*map(float, parts(key, "strong"))] == answers
    assert [*map(float, parts(parts(key, "table")[0], "td"))] == answers
    # Beside the questions, one student's sheet is the same under any secret.
    other, _ = make("Name\nAda\n", kinds=kinds, secret=SECRET.upper())
    assert len({re.sub(r"(?s)<div>.*?</div>", "", page) for page in (sheet, other)}) == 1
    for question, problem in zip(parts(sheet, "div"), problems, strict=True):
        shown = html.unescape(re.sub("<.*?>", " ", question))
        assert shown.split() == re.sub(r"\||---", "", problem.question).split()
    assert SECRET not in sheet + key


def test_names_stay_text():
    names = ["<b>$x$*", "*a* _b_ `c`", "{{ title }}", "&amp;", "=1+1", "../x"]
    for page in make("\n".join(["Name", *names]), "--title", "<i>"):
        assert {*map(html.unescape, parts(page, "bdi"))} == {*names}
        assert not re.search("<(b|i|em|code|script)>", page)


def test_the_default_folder_is_one_that_git_ignores():
    top = sheets.parse(["class.csv", "--secret", SECRET]).out.relative_to(ROOT).parts[0]
    assert f"{top}/" in (ROOT / ".gitignore").read_text("utf-8").split()


def test_the_command_works_in_the_callers_folder_and_repeats_itself(monkeypatch):
    monkeypatch.setattr(course, "install", lambda extra: None)
    monkeypatch.setattr(course, "BIN", Path(sys.executable).parent)
    Path("csv.py").write_text("raise SystemExit('a file of the instructor was imported')")
    pages = make(LIST, kinds=["best_split"])
    course.main(
        "sheets", "class.csv", "--secret", SECRET, "--out", "again", "--kinds", "best_split"
    )
    assert [Path("again", f"{n}.html").read_text("utf-8") for n in ("sheets", "key")] == pages
