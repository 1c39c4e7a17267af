"""dogtail_steps.py COUNT LABEL,... PROGRAM...: clicks by name and takes a screenshot, COUNT times.

It runs on the caller's display and session bus, and prints the milliseconds that a step took.
"""

import importlib
import subprocess
import sys
import time
from typing import Any

count, labels, program = int(sys.argv[1]), sys.argv[2].split(","), sys.argv[3:]
config = importlib.import_module("dogtail.config").config
config.logDebugToFile = config.logDebugToStdOut = config.checkForA11y = False
config.actionDelay = config.defaultDelay = config.typingDelay = 0
tree, utils = (importlib.import_module(f"dogtail.{name}") for name in ("tree", "utils"))

with subprocess.Popen(program, stdout=subprocess.DEVNULL) as process:
    try:
        own: list[Any] = []
        while not own and process.poll() is None:
            time.sleep(2)
            own = [it for it in tree.root.applications() if it.get_process_id() == process.pid]
        app = own[0]

        def step(label: str) -> None:
            app.child(name=label).click()
            utils.screenshot("step.png", timeStamp=False)

        for label in labels:
            step(label)
        start = time.perf_counter()
        for number in range(count):
            step(labels[number % len(labels)])
        print((time.perf_counter() - start) * 1000 / count)
    finally:
        process.kill()
