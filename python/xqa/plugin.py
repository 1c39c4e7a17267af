"""The pytest plugin. xqa says how often a test is to be played, and gives its verdict."""

import contextlib
from dataclasses import dataclass
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from .desktop import Desktop
from .server import Error, Server

FLAGS = {
    "record": "record the baselines",
    "no-pictures": "compare no pictures",
    "show": "watch the tests in a window",
}
VALUES = {
    "set": "override a setting, as KEY=VALUE",
    "visuals": "the folder of the baselines",
    "results": "the folder of the report",
}


@dataclass
class Play:
    """One test's dealings with xqa."""

    server: Server | None = None
    folder: str = ""
    reply: Any = None

    @property
    def is_wanted(self) -> bool:
        return bool(self.reply and self.reply.get("value", {}).get("play"))


PLAY = pytest.StashKey[Play]()


def start_server(config: pytest.Config) -> Server:
    options = [f"--{name}" for name in FLAGS if config.getoption(f"--xqa-{name}")]
    options += [f"--{name}={it}" for name in VALUES for it in config.getoption(f"--xqa-{name}")]
    return Server(options, config.invocation_params.dir)


class Reporter:
    """Gathers the results of all processes of pytest-xdist into one report."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.server: Server | None = None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if played := getattr(report, "xqa", None):
            self.server = self.server or start_server(self.config)
            self.server.ask("add", **played)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.server:
            folder = ["xqa-results", *self.config.getoption("--xqa-results")][-1]
            terminalreporter.write_line(f"xqa's report: {folder}/index.html")

    def pytest_sessionfinish(self) -> None:
        if self.server:
            with contextlib.closing(self.server):
                self.server.ask("report")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("xqa")
    for name, meaning in FLAGS.items():
        group.addoption(f"--xqa-{name}", action="store_true", help=meaning)
    for name, meaning in VALUES.items():
        group.addoption(f"--xqa-{name}", action="append", default=[], help=meaning)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "xqa(*lines): script lines that hold for the whole test")
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Reporter(config))


@pytest.fixture
def desktop(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Desktop:
    """A fresh desktop, whose pictures and output are compared with the test's baseline."""
    item = request.node
    play = item.stash.get(PLAY, None)
    if play is None:
        raise Error("name `desktop` as an argument, and let no other plugin rerun its test")
    if play.server is None:
        marks = reversed(list(item.iter_markers("xqa")))
        classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
        play.server, play.folder = start_server(item.config), str(tmp_path_factory.mktemp("xqa"))
        play.reply = play.server.exchange(
            "start",
            file=str(item.path),
            name=".".join([*classes, item.name]),
            header="\n".join(line for mark in marks for line in mark.args),
            folder=play.folder,
        )
    if not play.reply["ok"]:
        pytest.fail(play.reply["message"], pytrace=False)
    if not play.is_wanted:
        pytest.skip(play.reply["value"]["message"])
    return Desktop(play.server, str(item.path))


def failure_of(reports: list[pytest.TestReport]) -> str | None:
    """Why the play did not reach its end. A skip is a reason too: half a test is not recorded."""
    for report in reports:
        if not report.passed:
            crash = getattr(report.longrepr, "reprcrash", None)
            return str(crash.message if crash else report.longrepr)
    return None


def apply_verdict(reply: Any, reports: list[pytest.TestReport]) -> None:
    if reply["ok"] or any(report.skipped for report in reports):
        return
    if failed := [report for report in reports if report.failed]:
        failed[0].sections.append(("xqa", reply["message"]))
        return
    call = next((report for report in reports if report.when == "call"), reports[0])
    call.outcome = "skipped" if hasattr(call, "wasxfail") else "failed"
    call.longrepr = reply["message"]


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
    """Runs the test with all its fixtures once for each play."""
    is_dry = item.config.getoption("setuponly", False)
    if "desktop" not in getattr(item, "fixturenames", ()):
        return None
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    play = item.stash[PLAY] = Play()
    try:
        while True:
            reports = runtestprotocol(item, log=False, nextitem=nextitem)
            if is_dry or not (play.server and play.is_wanted):
                break
            try:
                play.reply = play.server.exchange("finish", failure=failure_of(reports))
            except Error as error:
                play.reply = {"ok": False, "message": str(error)}
            if not play.is_wanted:
                apply_verdict(play.reply, reports)
                break
    finally:
        if play.server:
            play.server.close()
    result = (play.reply or {}).get("value", {}).get("result")
    if result and not any(report.skipped for report in reports):
        vars(reports[-1])["xqa"] = {"result": result, "folder": play.folder}
    for report in reports:
        item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True
