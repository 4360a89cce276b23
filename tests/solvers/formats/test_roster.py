import pytest

from solvers.errors import InputError
from solvers.formats.roster import read_roster

NAMES = ["Ann Lee", "Zoë van Dyk", "Bo Ek"]


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "class.csv").write_bytes(text.encode(encoding))
    return read_roster(tmp_path / "class.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\nZoë van Dyk\nBo Ek",
        "\r\nAnn Lee \r\n\r\n Zoë  van Dyk\r\nBo Ek\r\n\r\n",
        "Name\nAnn Lee\nZoë van Dyk\nBo Ek\n",
        "Class list, autumn 2026\n\nAnn Lee\nZoë van Dyk\nBo Ek\n",
        "Students\n\nID,Student name,Email\n1,Ann Lee,a@x\n,,\n2,Zoë van Dyk,z@x\n3,Bo Ek,b@x\n",
        "Student,Name\n1,Ann Lee\n2,Zoë van Dyk\n3,Bo Ek\n",
        "Surname;First name;Mark\nLee;Ann;1,5\nvan Dyk;Zoë;2\nEk;Bo;\n",
        "Name\tVorname\nLee\tAnn\nvan Dyk\tZoë\nEk\tBo\n",
        'name,note\n"Ann Lee","late,\ntwice"\n"Zoë van Dyk",\n"Bo Ek",\n',
        "Ann,Lee\nZoë,van Dyk\nBo,Ek\n",
        "Cognome;Nome\nLee;Ann\nvan Dyk;Zoë\nEk;Bo\n",
        "AI roster;;\n17;Ann Lee;Tuesday\n18;Zoë van Dyk;Friday\n19;Bo Ek;Friday\n",
        "Tuesday group\n\nAnn,Lee\nZoë,van Dyk\nBo,Ek\n",
        "```\nCS 188\nAnn Lee\nZoë van Dyk\nBo Ek\n```",
        ",Ann Lee,\n,Zoë van Dyk,\n,Bo Ek,\n",
    ],
)
def test_a_class_list_however_it_was_saved(text, encoding, tmp_path):
    assert read(tmp_path, text, encoding).names == NAMES


@pytest.mark.parametrize(
    "text",
    [
        "Lee, Ann\nEk, Bo\n",
        '"Lee, Ann"\n"Ek, Bo"\n',
        "Name\nLee, Ann\nEk, Bo",
        'id,name\n1,"Lee, Ann"\n2,"Ek, Bo"',
    ],
)
def test_last_name_first(text, tmp_path):
    assert read(tmp_path, text).names == ["Lee, Ann", "Ek, Bo"]


def test_odd_names_are_neither_titles_nor_comments(tmp_path):
    names = ["=1+1", "#let x", '"Bo" Ek', "Lee, Ann", "Cher", "Cher", "20261234"]
    assert read(tmp_path, "\n".join(names)) == (names, [])


def test_a_name_in_a_script_without_spaces_is_no_heading(tmp_path):
    assert read(tmp_path, "\n".join(names := ["李明", *NAMES])) == (names, [])


def test_every_line_that_is_left_out_is_named(tmp_path):
    roster = read(tmp_path, "Week 3\nid,name\n1,Ann Lee\n2,\n")
    assert roster.names == ["Ann Lee"]
    assert "Line 1" in roster.notes[0] and "Line 4" in roster.notes[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no names"),
        ("name\n", "no names"),
        ("Teilnehmende\nAnn Lee\nBo Ek\n", "line 1: .Teilnehmende. may be a heading, since it is one word"),
        ("Öğrenci No;Ad Soyad\n17;Ann Lee\n18;Bo Ek\n", "line 1: .* a number or an address"),
        ("Name of the child\nAnn Lee\nBo Ek\n", "line 1: .* reads like one"),
        ("1,2\n3,4\n", "no column"),
        ('id,name\n1,"Ann\n2,Bo\n', "line 2"),
    ],
)
def test_a_list_that_cannot_be_read_says_why(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize("invisible", ["\u200b", "\ufeff", "\x1a"])
def test_a_line_of_invisible_characters_is_blank(tmp_path, invisible):
    assert read(tmp_path, "\n".join([*NAMES, invisible])) == (NAMES, [])
    with pytest.raises(InputError, match="has no names"):
        read(tmp_path, f"\n{invisible}\n")
