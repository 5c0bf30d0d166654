"""Reads an app's whole tree with pyatspi, and prints `{"nodes": N, "seconds": S}`.

Usage: pyatspi_walk.py PID, with the app's DISPLAY and AT_SPI_BUS_ADDRESS. It reads what wfth does:
each node's role, name, id and states, the text of a field, and the rectangle of what is shown.
"""

import json
import sys
import time
from typing import Any

import pyatspi


def read(element: pyatspi.Accessible) -> dict[str, Any]:
    role, states = element.getRole(), element.getState()
    node = {"role": role, "name": element.name, "id": element.get_accessible_id(), "states": states.getStates()}
    if states.contains(pyatspi.STATE_SHOWING) and role != pyatspi.ROLE_APPLICATION:
        node["rect"] = element.get_extents(pyatspi.DESKTOP_COORDS)
    if role == pyatspi.ROLE_TEXT:
        node["value"] = element.queryText().getText(0, -1)
    node["children"] = [read(child) for child in element]
    return node


def count(node: dict[str, Any]) -> int:
    return 1 + sum(count(child) for child in node["children"])


def main() -> None:
    app = next(each for each in pyatspi.Registry.getDesktop(0) if each.get_process_id() == int(sys.argv[1]))
    start = time.perf_counter()
    tree = read(app)
    print(json.dumps({"seconds": time.perf_counter() - start, "nodes": count(tree)}))


if __name__ == "__main__":
    main()
