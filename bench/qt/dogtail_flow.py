"""Sets inputs of big_form.py with dogtail, all its delays at zero, and prints `{"steps": N, "seconds": S}`.

Usage: dogtail_flow.py STRIDE, with the app's DISPLAY, AT_SPI_BUS_ADDRESS and session bus. It sets
every STRIDEth input as a wfth step does: it finds it, uses real input, and reads the result back.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from dogtail.config import config

if TYPE_CHECKING:
    from dogtail.tree import Node

INPUTS = 460
PATIENCE = 30


def wait_until(holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError("the app did not take the input")


def step(app: "Node", number: int) -> None:
    from dogtail import rawinput

    name = f"Field {number}"
    if number % 3 == 0:
        field = app.child(name, roleName="text")
        field.click()
        rawinput.keyCombo("<Control>a")
        rawinput.typeText(f"text{number}")
        wait_until(lambda: field.text == f"text{number}")
    elif number % 3 == 1:
        check = app.child(name, roleName="check box")
        check.click()
        wait_until(lambda: check.checked)
    else:
        combo = app.child(name, roleName="label").labelee
        combo.click()
        wait_until(lambda: combo[0].showing)
        for key in ("Down", "Down", "Return"):
            rawinput.pressKey(key)
        wait_until(lambda: combo.name == "Gamma")


def main() -> None:
    config.checkForA11y = config.logDebugToFile = config.logDebugToStdOut = False
    config.actionDelay = config.typingDelay = config.defaultDelay = config.searchBackoffDuration = 0.0
    # It reads the configuration as it is imported.
    from dogtail import tree

    app = tree.root.application("big_form")
    numbers = range(0, INPUTS, int(sys.argv[1]))
    start = time.perf_counter()
    for number in numbers:
        step(app, number)
    print(json.dumps({"seconds": time.perf_counter() - start, "steps": len(numbers)}))


if __name__ == "__main__":
    main()
