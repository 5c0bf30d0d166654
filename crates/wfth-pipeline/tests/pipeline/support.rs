//! Made-up recordings, timed in milliseconds.

use std::io::{Cursor, Read};
use std::path::Path;

use serde_json::{Value, json};
use wfth_model::ndjson::Reader;
use wfth_model::{Cell, Grid, Key, Node, Rect, Role, Row, Summary, Timestamp, WindowId};
use wfth_pipeline::codegen::{Session, generate};
use wfth_pipeline::{aggregate, correlate};

pub fn ts(ms: i64) -> Timestamp {
    Timestamp::from_micros(1_771_770_600_000_000 + ms * 1000)
}

pub fn parse(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn ndjson(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn reader(text: String) -> Reader<Box<dyn Read>> {
    Reader::new(Box::new(Cursor::new(text)), "test")
}

pub fn aggregated(text: String) -> String {
    let mut out = Vec::new();
    aggregate::run(
        Cursor::new(text),
        "test",
        &mut out,
        aggregate::Timeouts::default(),
    )
    .unwrap();
    String::from_utf8(out).unwrap()
}

pub fn correlated(
    actions: String,
    sources: correlate::Sources,
    options: correlate::Options,
) -> String {
    let mut out = Vec::new();
    correlate::run(Cursor::new(actions), "test", sources, &mut out, options).unwrap();
    String::from_utf8(out).unwrap()
}

pub fn flow_of(session: String) -> String {
    let session = Session::read(reader(session), |file| file.into()).unwrap();
    generate(&session).to_flow(Path::new("/home/demo/flows"))
}

#[derive(Default)]
pub struct Recording {
    pub lines: Vec<Value>,
    pub log: Vec<Value>,
    pub options: correlate::Options,
    trees: Vec<Value>,
    last: Option<(i64, Node)>,
    /// The corner of the window that takes the clicks.
    corner: (i32, i32),
}

impl Recording {
    /// A recording by our own recorder, which first reads `root`.
    pub fn of(root: &Node) -> Self {
        let mut recording = Self::default();
        recording.line(
            -900,
            json!({"type": "session", "action": "start", "process": "Demo", "source": "msaa"}),
        );
        recording.read(-900, -800, root);
        recording
    }

    pub fn line(&mut self, ms: i64, mut line: Value) -> &mut Self {
        line["ts"] = json!(ts(ms));
        self.lines.push(line);
        self
    }

    pub fn within(&mut self, x: i32, y: i32) -> &mut Self {
        self.corner = (x, y);
        self
    }

    pub fn mouse(&mut self, ms: i64, action: &str, x: i32, y: i32) -> &mut Self {
        let (rx, ry) = (x - self.corner.0, y - self.corner.1);
        self.line(
            ms,
            json!({"type": "mouse", "action": action, "sx": x, "sy": y, "rx": rx, "ry": ry}),
        )
    }

    pub fn click(&mut self, ms: i64, x: i32, y: i32) -> &mut Self {
        self.mouse(ms, "LeftDown", x, y)
            .mouse(ms + 40, "LeftUp", x, y)
    }

    pub fn key(&mut self, ms: i64, action: &str, name: &str, text: Option<&str>) -> &mut Self {
        let key: Key = name.parse().unwrap();
        self.line(
            ms,
            json!({"type": "key", "action": action, "vk": key.0, "key": name, "char": text}),
        )
    }

    /// Presses a key, or a shortcut such as `Ctrl+A`.
    pub fn press(&mut self, ms: i64, chord: &str) -> &mut Self {
        chord
            .split('+')
            .for_each(|name| _ = self.key(ms, "down", name, None));
        chord
            .rsplit('+')
            .for_each(|name| _ = self.key(ms + 10, "up", name, None));
        self
    }

    /// Types a character every 50 ms.
    pub fn write(&mut self, ms: i64, text: &str) -> &mut Self {
        for (at, c) in (ms..).step_by(50).zip(text.chars()) {
            let name = Key::from_char(c).unwrap_or(Key::PACKET).name();
            self.key(at, "down", &name, Some(&c.to_string()))
                .key(at + 10, "up", &name, None);
        }
        self
    }

    /// A reading from `start` to `end`. As in a real recording, it is written only if it differs.
    pub fn read(&mut self, start: i64, end: i64, root: &Node) -> &mut Self {
        let previous = self.last.replace((start, root.clone()));
        if previous.as_ref().is_none_or(|(_, last)| last != root) {
            let mut line = json!(root);
            (line["ts"], line["readTs"]) = (json!(ts(end)), json!(ts(start)));
            line["unchangedTs"] = json!(previous.map(|(start, _)| ts(start)));
            self.trees.push(line);
        }
        self
    }

    pub fn actions(&self) -> Vec<Value> {
        parse(&aggregated(ndjson(&self.lines)))
    }

    pub fn session_with(&self, album: Option<Box<dyn correlate::Album>>) -> String {
        let sources = correlate::Sources {
            trees: Some(reader(ndjson(&self.trees))),
            app_log: Some(reader(ndjson(&self.log))),
            album,
        };
        correlated(aggregated(ndjson(&self.lines)), sources, self.options)
    }

    /// The numbered lines of its session.
    pub fn session(&self) -> Vec<Value> {
        let mut lines = parse(&self.session_with(None));
        lines.retain(|line| line.get("seq").is_some());
        lines
    }

    /// The steps and comments of its flow.
    pub fn steps(&mut self) -> Vec<String> {
        self.line(
            60_000,
            json!({"type": "session", "action": "stop", "reason": "user_interrupt"}),
        );
        let flow = flow_of(self.session_with(None));
        let steps = flow.lines().filter_map(|line| line.strip_prefix("  "));
        steps
            .map(|line| line.trim_start_matches("- ").into())
            .collect()
    }
}

/// A control of 80 by 20 pixels.
pub fn control(role: Role, id: &str, name: &str, x: i32, y: i32) -> Node {
    Node {
        control_type: role,
        automation_id: id.into(),
        name: name.into(),
        rect: Some(Rect::new(x, y, 80, 20)),
        value: role.holds_value().then(String::new),
        checked: (role == Role::CheckBox).then_some(false),
        ..Node::default()
    }
}

pub fn window(role: Role, id: &str, name: &str, rect: Rect, children: Vec<Node>) -> Node {
    Node {
        rect: Some(rect),
        top_level: rect.x > 0,
        hwnd: Some(WindowId(rect.x.unsigned_abs().into())),
        children,
        ..control(role, id, name, 0, 0)
    }
}

/// A grid at 0, 200 with a header and two columns, each 80 pixels wide.
pub fn grid(rows: &[[&str; 2]]) -> Node {
    let cells = |texts: &[&str; 2], y| {
        let cell = |(x, text): (i32, &&str)| Cell {
            text: text.to_string(),
            rect: Some(Rect::new(x, y, 80, 20)),
            ..Cell::default()
        };
        [0, 80].into_iter().zip(texts).map(cell).collect()
    };
    let row = |(index, texts)| Row {
        index,
        cells: cells(texts, 220 + 20 * index as i32),
    };
    let grid = Grid {
        headers: cells(&["名前", "電話"], 200),
        total: rows.len(),
        rows: rows.iter().enumerate().map(row).collect(),
    };
    Node {
        rect: Some(Rect::new(0, 200, 160, 200)),
        summary: Some(Summary {
            rows: rows.len(),
            columns: 2,
        }),
        children: grid.nodes(),
        ..control(Role::DataGrid, "grid", "", 0, 0)
    }
}

/// A main window with a control of each kind, 40 pixels apart.
pub fn app() -> Node {
    let bar = Node {
        children: vec![control(Role::MenuItem, "", "顧客(C)", 500, 40)],
        ..control(Role::MenuBar, "", "", 500, 40)
    };
    let controls = vec![
        control(Role::Button, "open", "開く", 10, 40),
        control(Role::Edit, "name", "名前", 10, 80),
        control(Role::CheckBox, "active", "有効", 10, 120),
        control(Role::ComboBox, "kind", "区分", 10, 160),
        control(Role::Text, "count", "8件", 200, 40),
        control(Role::Text, "ticker", "", 200, 80),
        control(Role::Button, "behind", "裏", 320, 140),
        grid(&[["田中", "1"], ["見本", "2"], ["試験", "3"]]),
        bar,
    ];
    window(
        Role::Window,
        "Main",
        "顧客管理",
        Rect::new(0, 0, 800, 600),
        controls,
    )
}

/// `root` with a dialog at 300, 100 in front of it.
pub fn with_dialog(root: &Node) -> Node {
    let controls = vec![
        control(Role::Button, "save", "保存", 320, 140),
        Node {
            focused: true,
            ..control(Role::Edit, "mail", "メール", 320, 180)
        },
        Node {
            value: None,
            is_password: true,
            ..control(Role::Edit, "txtPassword", "パスワード", 320, 220)
        },
    ];
    with_child(
        root,
        window(
            Role::Window,
            "Dialog",
            "編集",
            Rect::new(300, 100, 200, 200),
            controls,
        ),
    )
}

pub fn with_child(root: &Node, child: Node) -> Node {
    let mut root = root.clone();
    root.children.push(child);
    root
}

/// `root` with `change` made to the element `id`.
pub fn with(root: &Node, id: &str, change: impl Fn(&mut Node)) -> Node {
    let mut root = root.clone();
    root.for_each_mut(&mut |node| {
        if node.has_id(id) {
            change(node);
        }
    });
    root
}

pub fn with_text(root: &Node, id: &str, text: &str) -> Node {
    with(root, id, |node| {
        *node.value.as_mut().unwrap_or(&mut node.name) = text.into()
    })
}
