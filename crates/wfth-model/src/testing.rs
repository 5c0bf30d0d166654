//! Trees for this crate's tests.

use crate::{Node, Role};

pub fn node(role: Role, id: &str, name: &str, children: impl IntoIterator<Item = Node>) -> Node {
    Node {
        control_type: role,
        automation_id: id.into(),
        name: name.into(),
        children: children.into_iter().collect(),
        ..Node::default()
    }
}

/// A main window with a dialog in front, and several things called 検索.
pub fn app() -> Node {
    let group = |id, name| node(Role::Group, id, name, [node(Role::Button, "", "複製", [])]);
    let dialog = node(
        Role::Window,
        "SearchForm",
        "顧客検索",
        [
            node(Role::Text, "", "検索条件", []),
            node(Role::Edit, "txtCondition", "検索条件", []),
            node(Role::Button, "", "検索", [node(Role::Text, "", "検索", [])]),
            node(Role::Button, "1312", "閉じる(C)", []),
        ],
    );
    node(
        Role::Window,
        "MainForm",
        "顧客管理",
        [
            node(Role::MenuItem, "", "部品", []),
            node(
                Role::ToolBar,
                "",
                "",
                [node(Role::Button, "tsbSearch", "検索", [])],
            ),
            group("", "左"),
            group("grpRight", "右"),
            node(Role::Image, "", "", []),
            node(Role::Image, "", "", []),
            Node {
                hidden: true,
                ..node(Role::Button, "btnHidden", "隠れた", [])
            },
            Node {
                top_level: true,
                modal: true,
                ..dialog
            },
        ],
    )
}
