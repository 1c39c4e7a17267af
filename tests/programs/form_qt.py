#!/usr/bin/python3
"""The form of form.tcl in Qt 5 or 6, whichever the first argument says."""

import importlib
import sys
import time
from typing import Any

ROWS = int([*sys.argv, "200"][2])
Core, Qt = (importlib.import_module(f"PyQt{sys.argv[1]}.Qt{it}") for it in ("Core", "Widgets"))


def box(layout: Any, *children: Any) -> Any:
    result = Qt.QWidget()
    result.setLayout(layout)
    for child in children:
        layout.addWidget(child)
    return result


def button(label: str, says: str) -> Any:
    return Qt.QPushButton(label, clicked=lambda: print(says))


def entry(menu: Any, label: str) -> Any:
    return menu.addAction(label, lambda: print("picked", label))


def compute() -> None:
    end = time.process_time() + 1.5
    while time.process_time() < end:
        pass
    print("computed")


def reload() -> None:
    """Waits inside a slot, where a real program may have a model half changed."""
    Core.QProcess.execute("sleep", ["3"])
    print("reloaded")


def add_filter() -> None:
    header = parts.horizontalHeader()
    header.setFixedHeight(50)
    Qt.QLineEdit(header, geometry=Core.QRect(0, 20, 100, 30)).show()


def pressed(event: Any) -> None:
    if event.button() == Core.Qt.MouseButton.LeftButton:
        print("single")


app = Qt.QApplication(["form"])
window = Qt.QMainWindow(windowTitle="Form")
file = window.menuBar().addMenu("&File")
entry(file, "Open")
entry(file, "Print").setEnabled(False)
entry(file.addMenu("Recent"), "notes")
file.addAction("Compute", compute).setShortcut("F5")
file.addAction("Reload", reload).setShortcut("F6")
file.addAction("Filter", add_filter).setShortcut("F7")
context = Qt.QMenu(window)
entry(context, "Inspect")

pad = Qt.QLabel("Pad")
pad.mousePressEvent = pressed
pad.mouseDoubleClickEvent = lambda _: print("double")
pad.contextMenuEvent = lambda event: context.popup(event.globalPos())
size = Qt.QComboBox(objectName="size")
size.addItems(f"size {number}" for number in range(1, 61))
pages = Qt.QTabWidget(objectName="pages")
for title in ("First", "Second"):
    pages.addTab(Qt.QLabel(f"{title.lower()} page"), title)
fruit = Qt.QListWidget(objectName="fruit")
fruit.addItems(f"fruit {number}" for number in range(1, 81))
parts = Qt.QTableWidget(ROWS, 2, objectName="parts", minimumWidth=300)
parts.setHorizontalHeaderLabels(["Part", "Stock"])
for row in range(ROWS):
    for column, text in enumerate((f"part {row + 1}", str(row * 2 + 2))):
        parts.setItem(row, column, Qt.QTableWidgetItem(text))
parts.horizontalHeader().sectionDoubleClicked.connect(parts.sortItems)
far = Qt.QScrollArea()
far.setWidget(box(Qt.QVBoxLayout(), *(button(f"far {it}", f"pressed {it}") for it in range(1, 31))))
name = Qt.QLineEdit(objectName="name")
secret = Qt.QLineEdit(objectName="secret", echoMode=Qt.QLineEdit.EchoMode.Password)
volume = Qt.QSlider(Core.Qt.Orientation.Horizontal, objectName="volume", maximum=500)
rows = (
    (name, secret, button("Apply", "applied"), Qt.QPushButton("Locked", enabled=False)),
    (Qt.QCheckBox("Bold"), pad, size, Qt.QSpinBox(objectName="count"), volume, pages),
    (fruit, parts, far, Qt.QProgressBar(objectName="busy", maximum=0)),
    (Qt.QPlainTextEdit(objectName="notes"),),
)
window.setCentralWidget(box(Qt.QVBoxLayout(), *(box(Qt.QHBoxLayout(), *it) for it in rows)))
window.setGeometry(150, 120, 800, 600)
window.show()
name.setFocus()
app.exec()
