"""Rounds of fill, click and expect on the WinForms sample with pywinauto. Prints `{"seconds": S}`.

Usage: pywinauto_steps.py SAMPLE ROUNDS. It has its fast timings. As in wfth, each step finds its
control afresh and the click is real input; the text is set by a message, which is its quickest way.
"""

import json
import sys
import time

from pywinauto import Application, WindowSpecification, timings

SEARCHES = (("Taro", "1件"), ("nobody", "0件"))


def search(dialog: WindowSpecification, round_number: int) -> None:
    condition, count = SEARCHES[round_number % 2]
    dialog.child_window(auto_id="txtSearchCondition").set_edit_text(condition)
    dialog.child_window(title="検索").click_input()
    timings.wait_until(30, 0.001, lambda: dialog.child_window(auto_id="lblCount").window_text() == count)


def main() -> None:
    timings.Timings.fast()
    app = Application(backend="win32").start(f'"{sys.argv[1]}"', wait_for_idle=False)
    try:
        window = app.window(title="顧客管理")
        window.wait("visible", timeout=60)
        window.type_keys("^f")
        dialog = app.window(title="顧客検索")
        dialog.wait("visible", timeout=60)
        search(dialog, 1)
        start = time.perf_counter()
        for round_number in range(int(sys.argv[2])):
            search(dialog, round_number)
        print(json.dumps({"seconds": time.perf_counter() - start}))
    finally:
        app.kill()


if __name__ == "__main__":
    main()
