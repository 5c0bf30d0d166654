"""What can be set, which settings depend on which, and the file that keeps them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from files import write_json

Value = bool | int | str
Values = dict[str, Value]


@dataclass(frozen=True)
class Setting:
    key: str
    label: str
    kind: Literal["chk", "cmb", "rdo", "num", "sld", "txt"]
    default: Value
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] = (0, 0)
    # It is enabled only while that setting is enabled and has that value.
    needs: tuple[str, Value] | None = None

    @property
    def id(self) -> str:
        return self.kind + self.key[0].upper() + self.key[1:]


TABS = {
    "全般": (
        Setting("company", "会社名", "txt", "見本商会"),
        Setting("operator", "担当者", "txt", ""),
        Setting("language", "言語", "cmb", "日本語", ("日本語", "English", "中文")),
        Setting("startPage", "起動時の画面", "rdo", "一覧", ("一覧", "検索", "前回の画面")),
        Setting("confirmDelete", "削除の前に確認する", "chk", True),
        Setting("autoSave", "自動保存する", "chk", False),
        Setting("autoSaveMinutes", "保存間隔 (分)", "num", 5, bounds=(1, 60), needs=("autoSave", True)),
        Setting("recentFiles", "最近使ったファイルの数", "num", 4, bounds=(0, 20)),
        Setting("expert", "詳細設定を使う", "chk", False),
    ),
    "表示": (
        Setting("theme", "テーマ", "cmb", "ライト", ("ライト", "ダーク", "カスタム")),
        Setting("accent", "アクセント色", "txt", "#336699", needs=("theme", "カスタム")),
        Setting("fontSize", "文字の大きさ", "num", 10, bounds=(8, 24)),
        Setting("zoom", "拡大率", "sld", 100, bounds=(50, 200)),
        Setting("density", "行の高さ", "rdo", "標準", ("狭い", "標準", "広い")),
        Setting("dateFormat", "日付の形式", "cmb", "西暦", ("西暦", "和暦", "ISO")),
        Setting("gridLines", "罫線を表示する", "chk", True),
        Setting("statusBar", "ステータスバーを表示する", "chk", True),
    ),
    "通信": (
        Setting("useProxy", "プロキシを使う", "chk", False),
        Setting("proxyHost", "プロキシのホスト", "txt", "proxy.example.com", needs=("useProxy", True)),
        Setting("proxyPort", "プロキシのポート", "num", 8080, bounds=(1, 65535), needs=("useProxy", True)),
        Setting("proxyAuth", "プロキシで認証する", "chk", False, needs=("useProxy", True)),
        Setting("proxyUser", "プロキシのユーザー", "txt", "", needs=("proxyAuth", True)),
        Setting("protocol", "プロトコル", "cmb", "HTTPS", ("HTTPS", "HTTP", "SFTP")),
        Setting("timeout", "タイムアウト (秒)", "num", 30, bounds=(5, 300)),
        Setting("compress", "通信を圧縮する", "chk", False),
    ),
    "通知": (
        Setting("notifyBy", "通知方法", "rdo", "画面", ("なし", "画面", "メール")),
        Setting("notifyAddress", "通知先アドレス", "txt", "notice@example.com", needs=("notifyBy", "メール")),
        Setting("frequency", "通知の頻度", "cmb", "毎日", ("すぐ", "毎時", "毎日", "毎週")),
        Setting("sound", "音を鳴らす", "chk", True),
        Setting("volume", "音量", "sld", 5, bounds=(0, 10), needs=("sound", True)),
        Setting("notifyAdded", "追加を通知する", "chk", True),
        Setting("notifyDeleted", "削除を通知する", "chk", False),
    ),
    "データ": (
        Setting("exportFormat", "書き出し形式", "cmb", "CSV", ("CSV", "JSON", "XML")),
        Setting("delimiter", "区切り文字", "cmb", "カンマ", ("カンマ", "タブ"), needs=("exportFormat", "CSV")),
        Setting("encoding", "文字コード", "cmb", "UTF-8", ("UTF-8", "Shift_JIS", "UTF-16")),
        Setting("newline", "改行", "rdo", "LF", ("LF", "CRLF")),
        Setting("backup", "バックアップを作る", "chk", True),
        Setting("generations", "バックアップの世代数", "num", 3, bounds=(1, 9), needs=("backup", True)),
        Setting("logLevel", "ログの詳しさ", "cmb", "警告", ("エラー", "警告", "情報"), needs=("expert", True)),
        Setting("cacheSize", "キャッシュ (MB)", "sld", 64, bounds=(16, 256), needs=("expert", True)),
    ),
}

ALL = {setting.key: setting for tab in TABS.values() for setting in tab}


def is_enabled(setting: Setting, values: Values) -> bool:
    if setting.needs is None:
        return True
    key, wanted = setting.needs
    return values[key] == wanted and is_enabled(ALL[key], values)


def load(path: Path) -> Values:
    """The saved values, with the default for any that is missing or of the wrong type."""
    values = {key: setting.default for key, setting in ALL.items()}
    try:
        saved = json.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return values
    if isinstance(saved, dict):
        values.update({key: saved[key] for key in ALL if type(saved.get(key)) is type(values[key])})
    return values


def save(path: Path, values: Values, faulty: bool) -> None:
    """With `faulty`, the encoding is lost when the dark theme and compression are both chosen."""
    kept = dict(values)
    if faulty and kept["theme"] == "ダーク" and kept["compress"]:
        del kept["encoding"]
    write_json(path, kept)
