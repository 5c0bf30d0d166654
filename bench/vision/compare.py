"""Times finding an 80x30 template in a 1920x1080 picture, with wfth and with OpenCV's matchTemplate.

It counts processor time, so that other work on the machine matters little.
Needs opencv-python-headless. Usage: compare.py PATH_OF_THE_FIND_EXAMPLE
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

ROUNDS = 20
WORDS = ["Order", "Total", "Save", "Name", "Price", "Item", "Open", "Date", "Cancel", "Print", "Stock", "Find"]


def draw(columns: int, rows: int) -> MatLike:
    """Draws a screen with a table of so many labelled cells."""
    chance = random.Random(1)
    screen = np.full((1080, 1920, 3), 240, np.uint8)
    for index in range(columns * rows):
        x, y = index % columns * 120, index // columns * 36
        label = f"{chance.choice(WORDS)} {index}"
        cv2.rectangle(screen, (x + 2, y + 2), (x + 117, y + 33), (170, 170, 170))
        cv2.putText(screen, label, (x + 10, y + 23), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (20, 20, 20), 1, cv2.LINE_AA)
    return screen


def time_opencv(screen: MatLike, template: MatLike, place: tuple[int, int]) -> float:
    """Returns the milliseconds of one search, on one thread."""
    cv2.setNumThreads(1)
    start = time.process_time()
    for _ in range(ROUNDS):
        found = cv2.minMaxLoc(cv2.matchTemplate(screen, template, cv2.TM_CCOEFF_NORMED))[3]
        if tuple(found) != place:
            sys.exit(f"OpenCV found {found}, not {place}")
    return (time.process_time() - start) * 1000 / ROUNDS


def time_wfth(program: str, screen: MatLike, template: MatLike, places: list[tuple[int, int]]) -> float:
    """Returns the milliseconds of one search, with its share of starting up and reading the files."""
    with tempfile.TemporaryDirectory() as folder:
        files = [str(Path(folder, name)) for name in ("screen.png", "template.png")]
        for file, picture in zip(files, (screen, template), strict=True):
            cv2.imwrite(file, picture)
        before = os.times()
        matches = subprocess.check_output([program, *files, str(ROUNDS)], text=True).splitlines()
        after = os.times()
    found = [tuple(int(number) for number in match.split()[:2]) for match in matches]
    if found != places:
        sys.exit(f"wfth found {found}, not {places}")
    spent = after.children_user + after.children_system - before.children_user - before.children_system
    return spent * 1000 / ROUNDS


def main() -> None:
    """Prints a table."""
    program = sys.argv[1]
    print("| Screen | wfth | OpenCV, grey | OpenCV, colour | wfth, when it is not there |\n|---|---|---|---|---|")
    for columns, rows in ((6, 10), (16, 30)):
        screen = draw(columns, rows)
        x, y = 4 * 120 + 7, 7 * 36 + 3
        area = np.s_[y : y + 30, x : x + 80]
        template = screen[area].copy()
        grey = cv2.cvtColor(screen, cv2.COLOR_BGR2GRAY)
        times = [
            time_wfth(program, screen, template, [(x, y)]),
            time_opencv(grey, grey[area].copy(), (x, y)),
            time_opencv(screen, template, (x, y)),
        ]
        screen[area] = 240
        times.append(time_wfth(program, screen, template, []))
        print(f"| {columns * rows} labels |", " | ".join(f"{it:.0f} ms" for it in times), "|")


if __name__ == "__main__":
    main()
