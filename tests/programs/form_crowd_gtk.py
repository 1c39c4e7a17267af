#!/usr/bin/python3
"""More than fits, in GTK: VERSION SCENE [rtl]. It prints what its user does."""

import importlib
import sys
import warnings
from typing import Any

IS_4 = sys.argv[1] == "4"
importlib.import_module("gi").require_version("Gtk", f"{sys.argv[1]}.0")
GLib, Gtk = (importlib.import_module(f"gi.repository.{it}") for it in ("GLib", "Gtk"))
warnings.simplefilter("ignore")
if IS_4:
    Gtk.init()
if "rtl" in sys.argv:
    Gtk.Widget.set_default_direction(Gtk.TextDirection.RTL)


def holding(parent: Any, child: Any) -> Any:
    (parent.set_child if IS_4 else parent.add)(child)
    return parent


def saying(button: Any, says: str) -> Any:
    button.connect("clicked", lambda _: print(says))
    return button


def bars() -> Any:
    tabs = Gtk.Notebook(name="tabs", scrollable=True)
    for number in range(1, 15):
        tabs.append_page(Gtk.Label(label=f"page {number}"), Gtk.Label(label=f"Sheet {number}"))
    if IS_4:
        return tabs
    tools, box = Gtk.Toolbar(), Gtk.Box(orientation="vertical")
    for number in range(1, 15):
        tools.add(saying(Gtk.ToolButton(label=f"Tool {number}"), f"tool {number}"))
    box.add(tools)
    box.add(tabs)
    return box


def choice() -> Any:
    names = [f"land {number}" for number in range(1, 301)]
    lands = Gtk.DropDown.new_from_strings(names) if IS_4 else Gtk.ComboBoxText()
    for name in [] if IS_4 else names:
        lands.append_text(name)
    lands.set_name("lands")
    return lands


def tree() -> Any:
    store = Gtk.TreeStore(str)
    store.append(store.append(store.append(None, ["fruit"]), ["citrus"]), ["lime"])
    store.append(None, ["salt"])
    view = Gtk.TreeView(model=store, name="tree")
    view.append_column(Gtk.TreeViewColumn("Food", Gtk.CellRendererText(), text=0))
    return view


def factory(make: Any) -> Any:
    result = Gtk.SignalListItemFactory()
    result.connect("bind", lambda _, item: item.set_child(make(item.get_item())))
    return result


def list_tree() -> Any:
    below = {"fruit": ["citrus"], "citrus": ["lime"]}

    def children(item: Any) -> Any:
        names = below.get(item.get_string())
        return names and Gtk.StringList.new(names)

    def expander(row: Any) -> Any:
        return Gtk.TreeExpander(list_row=row, child=Gtk.Label(label=row.get_item().get_string()))

    rows = Gtk.TreeListModel.new(Gtk.StringList.new(["fruit", "salt"]), False, False, children)
    return Gtk.ListView(name="tree", model=Gtk.NoSelection(model=rows), factory=factory(expander))


def table() -> Any:
    store = Gtk.ListStore(*[str] * 40)
    for row in range(1, 301):
        store.append([f"r{row} c{column}" for column in range(1, 41)])
    view = Gtk.TreeView(model=store, name="grid", activate_on_single_click=True)
    for index in range(40):
        view.append_column(Gtk.TreeViewColumn(f"c{index + 1}", Gtk.CellRendererText(), text=index))
    view.connect("row-activated", lambda _, row, it: print(f"r{row[0] + 1} {it.get_title()}"))
    return holding(Gtk.ScrolledWindow(), view)


def columns() -> Any:
    def column(number: int) -> Any:
        def cell(row: Any) -> Any:
            text = f"{row.get_string()} c{number}"
            return saying(Gtk.Button(label=text), text)

        return Gtk.ColumnViewColumn(title=f"c{number}", factory=factory(cell))

    rows = Gtk.StringList.new([f"r{number}" for number in range(1, 301)])
    view = Gtk.ColumnView(name="grid", model=Gtk.NoSelection(model=rows))
    for number in range(1, 9):
        view.append_column(column(number))
    return holding(Gtk.ScrolledWindow(), view)


def labels() -> Any:
    return saying(Gtk.Button(label="Prix\u00a0: net  "), "price")


window = Gtk.Window(title="Crowd", default_width=320, default_height=300)
holding(window, globals()[sys.argv[2]]())
(window.present if IS_4 else window.show_all)()
GLib.MainLoop().run()
