#!/usr/bin/python3
"""The form of form.tcl in GTK 3 or 4, whichever the first argument says."""

import importlib
import sys
import time
from typing import Any

IS_4 = sys.argv[1] == "4"
ROWS = int([*sys.argv, "200"][2])
importlib.import_module("gi").require_version("Gtk", f"{sys.argv[1]}.0")
Gio, Gtk = (importlib.import_module(f"gi.repository.{it}") for it in ("Gio", "Gtk"))


def holding(parent: Any, child: Any) -> Any:
    (parent.set_child if IS_4 else parent.add)(child)
    return parent


def box(orientation: str, *children: Any) -> Any:
    result = Gtk.Box(orientation=orientation, spacing=4)
    for child in children:
        (result.append if IS_4 else result.add)(child)
    return result


def scrolled(child: Any) -> Any:
    return holding(Gtk.ScrolledWindow(height_request=150, width_request=200), child)


def button(label: str, says: str) -> Any:
    result = Gtk.Button(label=label)
    result.connect("clicked", lambda _: print(says))
    return result


def act(action: Any, _value: Any) -> None:
    if action.props.name != "compute":
        print("picked", action.props.name)
        return
    end = time.process_time() + 1.5
    while time.process_time() < end:
        pass
    print("computed")


def add_menus(app: Any) -> None:
    for name in ("Open", "Print", "notes", "Inspect", "compute"):
        action = Gio.SimpleAction(name=name, enabled=name != "Print")
        action.connect("activate", act)
        app.add_action(action)
    app.set_accels_for_action("app.compute", ["F5"])
    bar, file, recent = Gio.Menu(), Gio.Menu(), Gio.Menu()
    recent.append("notes", "app.notes")
    file.append("Open", "app.Open")
    file.append("Print", "app.Print")
    file.append_submenu("Recent", recent)
    bar.append_submenu("File", file)
    app.set_menubar(bar)


def pad() -> Any:
    label, model = Gtk.Label(label="Pad"), Gio.Menu()
    model.append("Inspect", "app.Inspect")
    if IS_4:
        area, menu = box("horizontal", label), Gtk.PopoverMenu.new_from_model(model)
        menu.set_parent(area)
        clicks = Gtk.GestureClick(button=0)
        area.add_controller(clicks)
    else:
        area, menu = holding(Gtk.EventBox(), label), Gtk.Menu.new_from_model(model)
        menu.attach_to_widget(area)
        clicks = Gtk.GestureMultiPress(widget=area, button=0)

    def pressed(_gesture: Any, count: int, _x: float, _y: float) -> None:
        if clicks.get_current_button() != 3:
            print("single" if count == 1 else "double")
        elif IS_4:
            menu.popup()
        else:
            menu.popup_at_pointer()

    clicks.connect("pressed", pressed)
    return area


def table() -> Any:
    store = Gtk.ListStore(str, str)
    for number in range(1, ROWS + 1):
        store.insert_with_valuesv(-1, [0, 1], [f"part {number}", str(number * 2)])
    view = Gtk.TreeView(model=store, name="parts", fixed_height_mode=True)
    for index, title in enumerate(("Part", "Stock")):
        column = Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index)
        column.set_sizing(Gtk.TreeViewColumnSizing.FIXED)
        column.set_fixed_width(90)
        view.append_column(column)
    return view


def show(app: Any) -> None:
    add_menus(app)
    size, pages = Gtk.ComboBoxText(name="size"), Gtk.Notebook(name="pages")
    for number in range(1, 61):
        size.append_text(f"size {number}")
    size.set_active(0)
    for title in ("First", "Second"):
        pages.append_page(Gtk.Label(label=f"{title.lower()} page"), Gtk.Label(label=title))
    fruit = Gtk.ListBox(name="fruit")
    for number in range(1, 81):
        fruit.insert(Gtk.Label(label=f"fruit {number}"), -1)
    volume = Gtk.Scale(name="volume", round_digits=0, width_request=150)
    volume.set_adjustment(Gtk.Adjustment(upper=500, step_increment=1))
    count = Gtk.SpinButton(name="count", adjustment=Gtk.Adjustment(upper=99, step_increment=1))
    name, secret = Gtk.Entry(name="name"), Gtk.Entry(name="secret", visibility=False)
    busy = Gtk.Spinner(name="busy")
    busy.start()
    locked = Gtk.Button(label="Locked", sensitive=False)
    far = box("vertical", *(button(f"far {it}", f"pressed {it}") for it in range(1, 31)))
    form = box(
        "vertical",
        box("horizontal", name, secret, button("Apply", "applied"), locked, busy),
        box("horizontal", Gtk.CheckButton(label="Bold"), pad(), size, count, volume, pages),
        box("horizontal", scrolled(fruit), scrolled(table()), scrolled(far)),
        scrolled(Gtk.TextView(name="notes")),
    )
    window = holding(Gtk.ApplicationWindow(application=app, title="Form", show_menubar=True), form)
    (window.present if IS_4 else window.show_all)()
    name.grab_focus()


application = Gtk.Application(flags=Gio.ApplicationFlags.NON_UNIQUE)
application.connect("activate", show)
application.run([])
