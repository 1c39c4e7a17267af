#!/usr/bin/python3
"""One small window in the toolkit that the first argument names: gtk3, gtk4, qt5, qt6 or tk.

Its button Go has the mishap that the second names: one of mishaps.c, or one that needs the toolkit.
"""

import ctypes
import importlib
import sys
import time
from pathlib import Path
from typing import Any

TOOLKIT, HOW = sys.argv[1:3]
MISHAPS = ctypes.CDLL(str(Path(__file__).with_name("mishaps.so")))
kept: list[Any] = []


def mishap() -> None:
    MISHAPS.mishap(HOW.encode())


def gtk() -> None:
    is_4 = TOOLKIT == "gtk4"
    importlib.import_module("gi").require_version("Gtk", f"{TOOLKIT[-1]}.0")
    GLib, Gtk = (importlib.import_module(f"gi.repository.{it}") for it in ("GLib", "Gtk"))
    Gtk.init() if is_4 else Gtk.init([])

    def hold(parent: Any, child: Any) -> Any:
        (parent.set_child if is_4 else parent.add)(child)
        return parent

    def show(window: Any) -> None:
        window.present() if is_4 else window.show_all()

    def go(_: Any) -> None:
        if HOW == "modal":
            dialog = Gtk.Window(title="Question", modal=True, transient_for=window)
            dialog.set_default_size(20, 20)
            show(dialog)
        if HOW == "inner":
            overlay.add_overlay(Gtk.Button(label="Cover", visible=True))
        overlay.set_sensitive(HOW != "disables")
        mishap()
        status.set_text("done")

    window = Gtk.Window(title="Fickle", default_width=500, default_height=500)
    start, other, status = (
        Gtk.Button(label="Go"),
        Gtk.Button(label="Other"),
        Gtk.Label(label="ready"),
    )
    start.connect("clicked", go)
    other.connect("clicked", lambda _: print("other"))
    overlay = hold(Gtk.Overlay(), other)
    store = Gtk.ListStore(str)
    fruit = Gtk.TreeView(model=store, name="fruit", headers_visible=False)
    fruit.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=0))
    for name in ("apple", "pear"):
        store.append([name])
    volume = Gtk.Scale(
        name="volume", adjustment=Gtk.Adjustment(upper=10, step_increment=1), digits=0
    )
    if HOW == "deaf":
        fruit.get_selection().set_select_function(lambda *_: False)
        volume.connect("change-value", lambda *_: True)
    column = Gtk.Box(orientation="vertical")
    for child in (start, overlay, status, fruit, volume):
        (column.append if is_4 else column.add)(child)
    show(hold(window, column))
    context = GLib.MainContext.default()
    while HOW == "polls":
        while context.iteration(False):
            pass
        time.sleep(0.05)
    GLib.MainLoop().run()


def qt() -> None:
    Core, Qt = (importlib.import_module(f"PyQt{TOOLKIT[-1]}.Qt{it}") for it in ("Core", "Widgets"))

    def go() -> None:
        if HOW == "modal":
            kept.append(Qt.QDialog(window, windowTitle="Question", modal=True))
            kept[-1].setGeometry(700, 700, 50, 50)
            kept[-1].show()
        if HOW == "inner":
            Qt.QPushButton("Cover", window, geometry=other.geometry()).show()
        other.setEnabled(HOW != "disables")
        mishap()
        status.setText("done")

    app = Qt.QApplication(["fickle"])
    window = Qt.QWidget(windowTitle="Fickle")
    bar, status, fruit = Qt.QMenuBar(), Qt.QLabel("ready"), Qt.QListWidget(objectName="fruit")
    bar.addMenu("File").addAction("Open", lambda: print("open"))
    other = Qt.QPushButton("Other", clicked=lambda: print("other"))
    fruit.addItems(["apple", "pear"])
    volume = Qt.QSlider(Core.Qt.Orientation.Horizontal, objectName="volume", maximum=10)
    if HOW == "deaf":
        fruit.itemClicked.connect(lambda _: fruit.setCurrentRow(0))
        volume.valueChanged.connect(lambda _: volume.setValue(0))
    column = Qt.QVBoxLayout(window)
    for child in (bar, Qt.QPushButton("Go", clicked=go), other, status, fruit, volume):
        column.addWidget(child)
    window.show()
    while HOW == "polls":
        app.processEvents()
        time.sleep(0.05)
    app.exec()


def tk() -> None:
    Tk = importlib.import_module("tkinter")

    def go() -> None:
        if HOW == "modal":
            dialog = Tk.Toplevel(window)
            dialog.title("Question")
            dialog.geometry("+600+600")
            dialog.wait_visibility()
            dialog.grab_set()
        if HOW == "inner":
            Tk.Button(window, text="Cover").place(
                in_=other, relwidth=1, relheight=1, bordermode="outside"
            )
        if HOW == "busy-window":
            window.tk.call("tk", "busy", "hold", ".")
        other["state"] = "disabled" if HOW == "disables" else "normal"
        mishap()
        status["text"] = "done"

    def snap_back(_: Any) -> None:
        fruit.selection_clear(1)
        volume.set(0)

    window = Tk.Tk()
    window.title("Fickle")
    window["menu"] = bar = Tk.Menu(window)
    menu = Tk.Menu(bar, tearoff=0)
    menu.add_command(label="Open", command=lambda: print("open"))
    bar.add_cascade(label="File", menu=menu)
    start, status = Tk.Button(window, text="Go", command=go), Tk.Label(window, text="ready")
    other = Tk.Button(window, text="Other", command=lambda: print("other"))
    fruit = Tk.Listbox(window, name="fruit")
    fruit.insert(0, "apple", "pear")
    volume = Tk.Scale(window, name="volume", orient="horizontal", to=10)
    if HOW == "deaf":
        fruit.bind("<<ListboxSelect>>", snap_back)
        volume["command"] = snap_back
    for child in (start, other, status, fruit, volume):
        child.pack()
    while HOW == "polls":
        window.update()
        time.sleep(0.05)
    window.mainloop()


{"gt": gtk, "qt": qt, "tk": tk}[TOOLKIT[:2]]()
