"""formula.scr in Python."""

import csv
from pathlib import Path

import pytest
import xqa

ROWS = list(csv.DictReader(Path(__file__).with_name("formulas.csv").read_text().splitlines()))


def transform(desktop: xqa.Desktop, data: str, formula: str) -> None:
    desktop.launch("xmgrace", data)
    desktop.menu("Data", "Transformations", "Evaluate expression...")
    desktop.click("listListSW[2].item:")
    desktop.click("listListSW[4].item:")
    desktop.fill("evaluateExpression.text:text", formula)
    desktop.click("evaluateExpression.Accept")
    desktop.click("toolBar.button[3]")


@pytest.mark.xqa("Fixture line.dat")
@pytest.mark.parametrize("row", ROWS, ids=[row["case"] for row in ROWS])
def test_formula(desktop: xqa.Desktop, row: dict[str, str]) -> None:
    transform(desktop, "line.dat", row["formula"])

    desktop.menu("Plot", "Axis properties...")
    desktop.select("axesDialog.optionMenu[1]", "Y axis")
    end = desktop.read("axesDialog.text[2]", "value")
    assert float(end) == pytest.approx(float(row["top"]), abs=0.001)
    desktop.fill("cstext", f"up to {end}")
    desktop.click("axesDialog.Accept")
    desktop.compare_visual("drawing_window", name="plot")

    desktop.menu("Data", "Export", "ASCII...")
    desktop.click("writeSetsFSB_popup.listList.item:")
    desktop.fill("writeSetsFSB_popup.Text", "out.dat")
    desktop.click("OK")
    desktop.compare_file("out.dat")
