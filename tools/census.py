#!/usr/bin/env python3
"""Shows how many of Debian's programs hold a baseline, with no mask and no real time.

One user records each program of census.tsv. Another replays it beside busy loops, from another
folder, under another name, with a fuller disk and with namespaces denied. Run it as root.
"""

import argparse
import csv
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

TOOLS = Path(__file__).resolve().parent
STEPS = [
    ("start", []),
    ("typed", ["Key Tab", 'InputString "abc 123"', "LocatePointerXYAbs 200 200", "ClickMB Btn1"]),
    ("menu", ["Key F10"]),
    ("open", ["Key Escape", "Key ctrl+o"]),
    ("end", ["Wait 5"]),
]
DENY_NAMESPACES = [
    *["unshare", "--map-current-user", "--keep-caps", "sh", "-c"],
    'echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"',
    *["sh", "setpriv", "--inh-caps", "-all", "--ambient-caps", "-all"],
]

Results = dict[str, dict[str, Any]]


def offline_as(uid: int) -> str:
    """Several programs look for updates, so they get a network that has only loopback."""
    become = f"setpriv --reuid {uid} --regid {uid} --clear-groups"
    return f"unshare --net sh -c 'ip link set lo up && exec {become} \"$@\"' sh"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="packages or groups; by default all")
    parser.add_argument("--xqa", type=Path, default=TOOLS.parent / "target/release/xqa")
    parser.add_argument("--replays", type=int, default=5)
    parser.add_argument("--loops", type=int, default=os.cpu_count(), help="how many busy loops")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--least", type=float, default=97, help="the percentage that must hold")
    parser.add_argument("--recorder", default=offline_as(61001), help="runs a command as one user")
    parser.add_argument("--replayer", default=offline_as(61002), help="the same for the other")
    return parser.parse_args()


def script(command: str) -> str:
    steps = [line for name, lines in STEPS for line in [*lines, f"CompareScreen as {name}"]]
    return "\n".join([f"Launch {command}", *steps, ""])


def play(user: list[str], suite: Path, command: list[str]) -> Results:
    uid = subprocess.check_output([*user, "id", "-u"], text=True).strip()
    subprocess.run(["chown", "-R", uid, suite], check=True)
    variables = ["PATH=/usr/bin:/bin:/usr/games", f"XDG_CACHE_HOME={suite}/.cache"]
    with open(suite / "log", "a") as log:
        words = [*user, "env", "-i", *variables, *command]
        subprocess.run(words, cwd=suite, stdout=log, check=False)
    tests = json.loads((suite / "xqa-results/results.json").read_text())["tests"]
    return {test["name"].split("/")[-1].removeprefix("moved-"): test for test in tests}


def fault(test: dict[str, Any], wanted: str) -> str | None:
    notes = test.get("notes", [])
    if test["status"] != wanted:
        messages = [problem["message"].splitlines()[0] for problem in test.get("problems", [])]
        return "; ".join(messages[:1] + [it.splitlines()[0] for it in notes if "plays" in it])
    return next((str(note) for note in notes if "real time" in note), None)


def record(options: argparse.Namespace, suite: Path, xqa: str) -> Results:
    """A program may take a step, such as Escape, as the order to quit. Its test ends before that."""
    user, command = shlex.split(options.recorder), [xqa, "-r", f"-j{options.jobs}"]
    results, shortened = play(user, suite, command), []
    for name, test in results.items():
        for problem in test.get("problems", []):
            if problem["message"].endswith("exited with status 0.") and "place" in problem:
                path = suite / f"{name}.scr"
                played = "".join(path.read_text().splitlines(True)[: problem["place"]["line"] - 1])
                path.write_text(played[: played.index("\n", played.rindex("CompareScreen")) + 1])
                shortened.append(path.name)
    return results | (play(user, suite, command + shortened) if shortened else {})


def replay(options: argparse.Namespace, recorded: Path, names: list[str], xqa: str) -> Results:
    place = recorded.parent
    suite = place / "another checkout"
    (suite / "deeper").mkdir(parents=True)
    (suite / "xqa.toml").touch()
    for name in names:
        for ending in ["scr", "vis", "prt"]:
            shutil.copy(recorded / f"{name}.{ending}", suite / f"deeper/moved-{name}.{ending}")
    with ExitStack() as stack:
        ballast = stack.enter_context(tempfile.TemporaryFile(dir="/tmp"))
        os.posix_fallocate(ballast.fileno(), 0, min(1 << 30, shutil.disk_usage("/tmp").free // 4))
        for _ in range(options.loops):
            stack.callback(subprocess.Popen(["sh", "-c", "while :; do :; done"]).kill)
        command = [xqa, f"-j{options.jobs}", f"--repeat={options.replays}"]
        return play(shlex.split(options.replayer), suite, DENY_NAMESPACES + command)


def main() -> int:
    options = parse_arguments()
    with open(TOOLS / "census.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    unknown = set(options.only) - {row[key] for row in rows for key in ["package", "group"]}
    if unknown:
        sys.exit(f"census.tsv has no package or group {', '.join(sorted(unknown))}")
    rows = [it for it in rows if not options.only or {it["package"], it["group"]} & {*options.only}]
    subprocess.run([TOOLS / "install-packages", *(row["package"] for row in rows)], check=True)

    place = Path(tempfile.mkdtemp(prefix="census-", dir="/var/tmp"))
    place.chmod(0o755)
    xqa, suite = str(shutil.copy(options.xqa, place)), place / "suite"
    suite.mkdir()
    (suite / "xqa.toml").touch()
    for row in rows:
        (suite / f"{row['package']}.scr").write_text(script(row["command"]))
    recorded = record(options, suite, xqa)
    faults = {
        name: f"recording: {why}"
        for name, test in recorded.items()
        if (why := fault(test, "recorded")) is not None
    }
    names = [name for name in recorded if name not in faults]
    replayed = replay(options, suite, names, xqa) if names else {}
    for name in names:
        if (why := fault(replayed[name], "passed")) is not None:
            faults[name] = f"replay: {why}"

    for name, why in sorted(faults.items()):
        print(f"{name}: {why}")
    for group in dict.fromkeys(row["group"] for row in rows):
        members = [row["package"] for row in rows if row["group"] == group]
        print(f"{group}: {len(set(members) - set(faults))} of {len(members)} hold")
    share = 100 * (1 - len(faults) / len(rows))
    print(f"{share:.1f}% hold, at a load average of {os.getloadavg()[1]:.1f}")
    if faults:
        print(f"The reports are in {place}")
    else:
        shutil.rmtree(place)
    return int(share < options.least)


if __name__ == "__main__":
    sys.exit(main())
