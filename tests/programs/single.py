#!/usr/bin/python3
"""A program of one instance for each session bus. It shows its argument and its activations."""

import importlib
import itertools
import sys
from typing import Any

importlib.import_module("gi").require_version("Gtk", "3.0")
Gtk = importlib.import_module("gi.repository.Gtk")
ACTIVATIONS = itertools.count(1)


def show(app: Any) -> None:
    if not app.get_windows():
        Gtk.ApplicationWindow(application=app, child=Gtk.Label()).show_all()
    app.get_windows()[0].get_child().set_text(f"{sys.argv[1]} {next(ACTIVATIONS)}")


application = Gtk.Application(application_id="org.example.Single")
application.connect("activate", show)
application.run([])
