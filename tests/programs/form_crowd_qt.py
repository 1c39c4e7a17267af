#!/usr/bin/python3
"""More than fits, in Qt: BINDING SCENE [rtl]. It prints what its user does."""

import importlib
import sys
from typing import Any

Core, Gui, Qt = (
    importlib.import_module(f"{sys.argv[1]}.Qt{it}") for it in ("Core", "Gui", "Widgets")
)
app = Qt.QApplication(["crowd"])
if "rtl" in sys.argv:
    app.setLayoutDirection(Core.Qt.LayoutDirection.RightToLeft)
window = Qt.QMainWindow(windowTitle="Crowd")


def entry(holder: Any, label: str, says: str) -> Any:
    action = holder.addAction(label)
    action.triggered.connect(lambda: print(says))
    return action


def bars() -> Any:
    tools, tabs = window.addToolBar("Tools"), Qt.QTabWidget(objectName="tabs")
    for number in range(1, 15):
        entry(tools, f"Tool {number}", f"tool {number}")
        entry(window.menuBar().addMenu(f"Menu {number}"), "Do", f"menu {number}")
        tabs.addTab(Qt.QLabel(f"page {number}"), f"Sheet {number}")
    entry(tools, "Hidden", "hidden").setVisible(False)
    return tabs


def choice() -> Any:
    lands = Qt.QComboBox(objectName="lands")
    lands.addItems([f"land {number}" for number in range(1, 301)])
    return lands


def tree() -> Any:
    view = Qt.QTreeWidget(objectName="tree", headerHidden=True)
    fruit = Qt.QTreeWidgetItem(view, ["fruit"])
    Qt.QTreeWidgetItem(Qt.QTreeWidgetItem(fruit, ["citrus"]), ["lime"])
    Qt.QTreeWidgetItem(view, ["salt"])
    return view


def table() -> Any:
    view = Qt.QTableWidget(300, 40, objectName="grid")
    for row in range(300):
        for column in range(40):
            view.setItem(row, column, Qt.QTableWidgetItem(f"r{row + 1} c{column + 1}"))
    view.cellClicked.connect(lambda row, column: print(f"r{row + 1} c{column + 1}"))
    level = Qt.QComboBox(objectName="level")
    level.addItems(["low", "high"])
    view.setCellWidget(2, 1, level)
    return view


def labels() -> Any:
    field = Qt.QLineEdit(objectName="field")
    entry(window.menuBar(), "Prix\u00a0: net  ", "price")
    return field


def ragged() -> Any:
    """A tree of which Qt's accessibility layer complains."""
    view, model = Qt.QTreeView(objectName="tree"), Gui.QStandardItemModel(0, 3, window)
    parent = Gui.QStandardItem("wide")
    parent.appendRow(Gui.QStandardItem("narrow"))
    model.appendRow(parent)
    view.setModel(model)
    view.expandAll()
    print("QAccessibleTable is a word of the program's own")
    view.clicked.connect(lambda _: Core.qWarning("a warning of its own"))
    return view


def tray() -> Any:
    picture = Gui.QPixmap(22, 22)
    picture.fill(Gui.QColor("red"))
    icon = Qt.QSystemTrayIcon(Gui.QIcon(picture), window)
    icon.activated.connect(lambda _: print("activated"))
    icon.show()
    return Qt.QWidget()


window.setCentralWidget(globals()[sys.argv[2]]())
window.setFixedSize(320, 300)
window.show()
app.exec()
