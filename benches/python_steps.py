"""python_steps.py: a click by name plus a picture, from a script, from Python and from dogtail.

Run it with `XQA=target/release/xqa PYTHONPATH=python`. It needs what benches/toolkits.rs needs.
"""

import contextlib
import os
import platform
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import xqa

HERE = Path(__file__).resolve().parent
os.environ["XQA"] = os.path.abspath(os.environ["XQA"])
ROUNDS, OWN_STEPS, PEER_STEPS = 3, 100, 10
STYLES = f"/usr/lib/{platform.machine()}-linux-gnu/qt5/examples/widgets/widgets/styles/styles"
CASES = [(STYLES, "Toggle Push Button"), ("gtk3-widget-factory", "togglebutton")]


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def own_steps(folder: Path, program: str, label: str, *options: str) -> tuple[float, float]:
    """A step from a script and one from Python. They take turns, so both meet the same load."""
    widget, script, python = f'"{label}"[1]', [], []
    lines = f"Repeat 10\nClick {widget}\nCompareScreen\nEnd"
    with contextlib.closing(xqa.Server(options, folder)) as server:
        desktop = xqa.Desktop(server)

        def ten_steps() -> None:
            for _ in range(10):
                desktop.click(widget)
                desktop.compare_screen()

        reply = server.ask("start", file="bench.py", name="steps")
        while reply["play"]:
            desktop.launch(program)
            for _ in range(OWN_STEPS // 10):
                script.append(milliseconds(lambda: desktop.play(lines)) / 10)
                python.append(milliseconds(ten_steps) / 10)
            reply = server.ask("finish")
    return statistics.median(script), statistics.median(python)


def dogtail_step(folder: Path, program: str, label: str) -> float:
    variables = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "TMPDIR"], str(folder))
    variables |= {"PATH": "/usr/bin:/bin", "USER": "peer", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -nolisten tcp", "dbus-run-session"]
    command += ["--", "sh", "-c", 'mwm & exec python3 "$@"', "sh", str(HERE / "dogtail_steps.py")]
    command += [str(PEER_STEPS), label, program]
    said = subprocess.check_output(command, cwd=folder, env=variables, stderr=subprocess.DEVNULL)
    return float(next(line for line in said.splitlines()[::-1] if line[:1].isdigit()))


for program, label in CASES:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "bench.py").touch()
        own_steps(folder, program, label, "-r")
        rounds = [
            (*own_steps(folder, program, label), dogtail_step(folder, program, label))
            for _ in range(ROUNDS)
        ]
        script, python, dogtail = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"{Path(program).name}: script {script:.2f} ms, Python {python:.2f} ms; dogtail "
            f"{dogtail:.0f} ms, {dogtail / python:.1f} times as long; load {os.getloadavg()[0]:.1f}",
            flush=True,
        )
