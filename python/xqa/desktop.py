"""The script commands as methods. Each only names its arguments; xqa reads and checks them."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from .server import BadInput, Server


@dataclass(frozen=True)
class Syntax:
    """Words as a script spells them, such as a selector or a keyword. Any `str` is only text."""

    text: str


@dataclass(frozen=True)
class Near:
    value: float
    within: float


Word = str | os.PathLike[str]
Argument = Word | float | Syntax
Expected = str | float | Near | re.Pattern[str]
Point = tuple[int, int]


def _encoded(argument: Argument) -> object:
    if isinstance(argument, Syntax):
        return {"syntax": argument.text}
    return os.fspath(argument) if isinstance(argument, os.PathLike) else argument


def _expected(value: Expected) -> list[Argument]:
    if isinstance(value, Near):
        return [Syntax("near"), value.value, Syntax("within"), value.within]
    if isinstance(value, re.Pattern):
        if value.flags != re.compile(value.pattern).flags:
            raise BadInput("write a pattern's flags inside it, as in (?i)")
        return [Syntax("matches"), value.pattern]
    return [value]


def _condition(property: str | None, value: Expected | None) -> list[Argument]:
    return [*([] if property is None else [property]), *([] if value is None else _expected(value))]


def _options(**options: Argument | None) -> list[Argument]:
    given = ((Syntax(name), value) for name, value in options.items() if value is not None)
    return [word for pair in given for word in pair]


def _target(widget: str, at: Point | None, held: Sequence[str] = ()) -> list[Argument]:
    offset: list[Argument] = [Syntax("at"), *at] if at else []
    return [*(Syntax(f"<{key}>") for key in held), Syntax(widget), *offset]


class Desktop:
    """A `widget` is a selector, and `held` are modifiers such as "Ctrl"."""

    def __init__(self, server: Server, file: str = "") -> None:
        """Takes a server whose desktop has started. Failures name their line in `file`."""
        self._server, self._file = server, file
        self._waits = True

    @classmethod
    @contextlib.contextmanager
    def start(cls, *header: str) -> Iterator[Self]:
        """A desktop with no baseline, for use outside pytest."""
        with contextlib.closing(Server()) as server:
            server.ask("start", header="\n".join(header))
            yield cls(server)
            server.ask("finish")

    def _line(self) -> int | None:
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_filename != self._file:
            frame = frame.f_back
        return frame.f_lineno if frame else None

    def do(self, command: str, *arguments: Argument) -> Any:
        """Plays any command, such as QATS's: `do("PressMB", Syntax("Btn1"))`."""
        __tracebackhide__ = True
        words = [*map(_encoded, arguments)]
        if not self._waits:
            command, words = "NoWait", [{"syntax": command}, *words]
        return self._server.ask("do", command=command, arguments=words, line=self._line())

    def play(self, lines: str) -> None:
        """Plays lines of a script, such as an `Include` of shared sequences."""
        self._server.ask("play", text=lines, line=self._line())

    def call(self, name: str, *arguments: Argument) -> None:
        self.do("Call", name, *arguments)

    @contextlib.contextmanager
    def no_wait(self) -> Iterator[None]:
        """Puts `NoWait` before each command inside the `with`."""
        self._waits = False
        try:
            yield
        finally:
            self._waits = True

    def launch(self, program: Word, *arguments: Argument) -> None:
        self.do("Launch", program, *arguments)

    def run(self, program: Word, *arguments: Argument) -> None:
        self.do("Run", program, *arguments)

    def click(
        self, widget: str, *, at: Point | None = None, held: Sequence[str] = (), button: int = 1
    ) -> None:
        self.do("Click", *_target(widget, at, held), Syntax(f"Btn{button}"))

    def double_click(
        self, widget: str, *, at: Point | None = None, held: Sequence[str] = ()
    ) -> None:
        self.do("DoubleClick", *_target(widget, at, held))

    def right_click(
        self, widget: str, *, at: Point | None = None, held: Sequence[str] = ()
    ) -> None:
        self.do("RightClick", *_target(widget, at, held))

    def click_at(self, x: int, y: int, *, button: int = 1) -> None:
        self.do("Click", Syntax("at"), x, y, Syntax(f"Btn{button}"))

    def hover(self, widget: str, *, at: Point | None = None) -> None:
        self.do("Hover", *_target(widget, at))

    def scroll(
        self, widget: str, direction: Literal["Up", "Down", "Left", "Right"], notches: int = 1
    ) -> None:
        self.do("Scroll", Syntax(widget), Syntax(direction), notches)

    def drag(self, widget: str, to: str, *, at: Point | None = None) -> None:
        self.do("Drag", *_target(widget, at), Syntax("to"), Syntax(to))

    def drag_by(self, widget: str, dx: int, dy: int, *, at: Point | None = None) -> None:
        self.do("Drag", *_target(widget, at), Syntax("by"), dx, dy)

    def menu(self, *labels: str) -> None:
        self.do("Menu", *labels)

    def select(self, widget: str, value: str | float) -> None:
        self.do("Select", Syntax(widget), value)

    def expand(self, widget: str) -> None:
        self.do("Expand", Syntax(widget))

    def collapse(self, widget: str) -> None:
        self.do("Collapse", Syntax(widget))

    def input_string(self, text: str) -> None:
        self.do("InputString", text)

    def fill(self, widget: str, text: str | float) -> None:
        self.do("Fill", Syntax(widget), text)

    def key(self, *keys: str) -> None:
        self.do("Key", *keys)

    def window_close(self, widget: str) -> None:
        self.do("WindowClose", Syntax(widget))

    def set_clipboard(self, text: str) -> None:
        self.do("SetClipboard", text)

    def read_clipboard(self) -> str:
        return str(self.do("ReadClipboard", Syntax("as _")))

    def expect_clipboard(self, value: Expected) -> None:
        self.do("ExpectClipboard", *_expected(value))

    def wait(self, seconds: float) -> None:
        self.do("Wait", seconds)

    def wait_still(self, seconds: float = 1) -> None:
        self.do("WaitStill", seconds)

    def wait_for(
        self, widget: str, property: str | None = None, value: Expected | None = None
    ) -> None:
        self.do("WaitFor", Syntax(widget), *_condition(property, value))

    def wait_gone(self, widget: str) -> None:
        self.do("WaitGone", Syntax(widget))

    def shows(
        self, widget: str, property: str | None = None, value: Expected | None = None
    ) -> bool:
        """What `If` would decide."""
        return bool(self.do("If", Syntax(widget), *_condition(property, value)))

    def read(self, widget: str, property: str) -> str:
        return str(self.do("Read", Syntax(widget), property, Syntax("as _")))

    def expect(self, widget: str, property: str, value: Expected | None = None) -> None:
        self.do("Expect", Syntax(widget), *_condition(property, value))

    def expect_exit(self, status: int = 0) -> None:
        self.do("ExpectExit", status)

    def compare_visual(
        self,
        widget: str | None,
        *,
        name: str | None = None,
        pixels: int | None = None,
        distance: int | None = None,
        similarity: float | None = None,
        shown: bool = False,
    ) -> None:
        """None stands for the screen. A difference fails the test at its end."""
        words = _options(**{"as": name}, pixels=pixels, distance=distance, similarity=similarity)
        words += [Syntax("shown")] if shown else []
        if widget is None:
            self.do("CompareScreen", *words)
        else:
            self.do("CompareVisual", Syntax(widget), *words)

    def compare_screen(self, *, name: str | None = None) -> None:
        self.compare_visual(None, name=name)

    def mask(self, area: str | tuple[int, int, int, int]) -> None:
        words: Sequence[Argument] = [Syntax(area)] if isinstance(area, str) else area
        self.do("Mask", *words)

    def unmask(self) -> None:
        self.do("Unmask")

    def compare_file(self, path: Word) -> None:
        self.do("CompareFile", path)

    def dump(self, widget: str) -> None:
        self.do("Dump", Syntax(widget))

    def quote(self, text: str) -> str:
        """Any text as a label in a selector: `"button:" + desktop.quote(label)`."""
        return str(self._server.ask("quote", text=text))

    def tree(self) -> dict[str, Any]:
        """The widgets, as `xqa tree --json` prints them."""
        return dict(self._server.ask("tree"))

    def output(self) -> str:
        """All that the test has printed so far."""
        return str(self._server.ask("output"))

    def save_picture(self, path: Word, widget: str | None = None) -> None:
        self._server.ask("picture", path=os.path.abspath(path), selector=widget)
