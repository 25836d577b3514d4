import csv
import datetime
import io

import openpyxl
import pytest

from exactpca import ExactPCAError

S, VALUES, P = "[8/3 16/3; 16/3 32/3]", "3, 1", "[1 -1; 1 1]/√2"
FORMS = {
    "a cell a question": [
        ["Timestamp", "Email Address", "Question 1: covariance", "Question 1 [Score]", "Question 2 (6 points)"],
        ["2026/03/01 9:00", "ADA@example.edu", f"S = {S}", "0 / 4", f"eigenvalues = {VALUES}\nP = {P}"],
    ],
    "a cell a part": [
        ["Student ID", "Q1 covariance", "Q2: eigenvalues", "Q2 - P"],
        ["s001", S, "λ1 = 3, λ2 = 1", P],
    ],
    "Microsoft Forms": [
        [
            "ID",
            "Start time",
            "Completion time",
            "Email",
            "Name",
            "1. Your student ID",
            "Q1 S",
            "Q2 eigenvalues",
            "Q2 P",
        ],
        ["2", "3/1/26", "3/1/26", "anonymous", "", "s001", S, VALUES, P],
    ],
    "one cell": [
        ["Responses"],
        ["Name", "Answers"],
        ["Example, Ada", f"Question 1\nS = {S}\nQuestion 2\neigenvalues = {VALUES}\nP = {P}"],
    ],
}


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_workbook(rows):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("save", [as_csv, lambda rows: as_csv(rows, ";"), lambda rows: as_csv(rows, "\t"), as_workbook])
def test_exports_of_forms(course, form, save):
    course.write("form", save(FORMS[form]))
    grades = course.grade("form")
    assert (grades.totals, grades.warnings) == ({"s001": 10, "s002": None}, [])


@pytest.mark.parametrize("cell", [datetime.date(2026, 3, 4), "#NAME?", "4-Mar"])
def test_a_cell_that_a_spreadsheet_spoilt_is_not_marked(course, cell):
    header, row = FORMS["a cell a part"]
    course.write("form.xlsx", as_workbook([header, [*row[:2], cell, row[3]]]))
    grades = course.grade("form.xlsx")
    assert grades.to_dict()["marks"]["s001"] == {"1": 4, "2": None, "total": None}
    assert "spreadsheet" in grades.notices[0].note


def test_a_question_without_a_column_is_not_given_zero(course):
    course.write("form.csv", as_csv([["id", "Q1", "Second question"], ["s001", f"S = {S}", "P = 1"]]))
    grades = course.grade("form.csv")
    assert grades.totals["s001"] is None
    assert "'Second question'" in grades.warnings[0]


def test_an_unquoted_comma_does_not_shift_the_answers(course):
    course.write("form.csv", f"id,Q1 S,Q2 eigenvalues,Q2 P\ns001,{S},{VALUES},{P}\n")
    grades = course.grade("form.csv")
    assert grades.to_dict()["marks"]["s001"] == {"1": None, "2": None, "total": None}


def test_a_row_whose_id_and_address_disagree_is_listed_by_number(course):
    course.write("form.csv", f"id,email,Q1\n\ns002,ada@example.edu,S = {S}\n")
    assert course.grade("form.csv").notices[0].note.startswith(f"{course.folder / 'form.csv'}, line 3 may be from")


def test_a_table_that_is_no_form_is_refused(course):
    with pytest.raises(ExactPCAError, match="not a form's export"):
        course.grade("roster.csv")


def test_a_formula_elsewhere_in_the_row_does_not_spoil_a_blank(course):
    course.write("form.xlsx", as_workbook([["id", "Q1", "Q2", "Score"], ["s001", f"S = {S}", None, "=1+1"]]))
    assert course.grade("form.xlsx").totals["s001"] == 4


def test_a_row_placed_by_its_name_against_its_id_is_pointed_out(course):
    course.write("form.csv", as_csv([["id", "name", "Q1", "Q2"], ["s999", "Ada Example", f"S = {S}", ""]]))
    assert "from s999, who is not on the roster" in course.grade("form.csv").warnings[0]
