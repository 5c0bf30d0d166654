"""Times pywinauto's fill, click and read on the WinForms sample, and prints the seconds that the rounds took.

Usage: python pywinauto_steps.py SampleApp.exe [ROUNDS]
"""

import sys
import time

from pywinauto import Application


def main() -> None:
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 20
    app = Application(backend="win32").start(sys.argv[1])
    try:
        main_form = app.window(title="顧客管理")
        main_form.wait("ready", timeout=120)
        main_form.type_keys("^f")
        form = app.window(title="顧客検索")
        form.wait("ready", timeout=120)
        started = time.perf_counter()
        for index in range(rounds):
            text, count = [("田中", "1件"), ("見本", "2件")][index % 2]
            form.child_window(auto_id="txtSearchCondition").set_edit_text(text)
            form.child_window(title="検索").click_input()
            while form.child_window(auto_id="lblCount").window_text() != count:
                pass
        seconds = time.perf_counter() - started
    finally:
        app.kill()
    print(f"{seconds:.3f}")


if __name__ == "__main__":
    main()
