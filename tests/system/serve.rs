//! `wfth serve`, from outside.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use wfth_model::driver::Target;

use crate::support::{Project, Sample, assert_has, eventually};

on_desktop_samples!(
    steps_run_and_a_secret_reaches_no_reply_and_no_file,
    a_client_that_dies_in_a_long_step_takes_the_app_with_it,
);

struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    fn start(project: &Project) -> Self {
        let mut server = project
            .wfth()
            .arg("serve")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { server, replies };
        assert_eq!(client.reply()["protocol"], 1);
        client
    }

    fn send(&mut self, line: impl AsRef<[u8]>) {
        let input = self.server.stdin.as_mut().unwrap();
        input.write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    fn reply(&mut self) -> Value {
        let mut lines = (&mut self.replies).lines().map(Result::unwrap);
        serde_json::from_str(&lines.find(|line| !line.is_empty()).unwrap()).unwrap()
    }

    fn ask(&mut self, request: Value) -> Value {
        self.send(request.to_string());
        self.reply()
    }

    #[track_caller]
    fn value(&mut self, request: Value) -> Value {
        let mut reply = self.ask(request);
        assert_eq!(reply["ok"], true, "{reply}");
        reply["value"].take()
    }

    fn open(&mut self, sample: Sample) -> Value {
        let Target::Launch(app) = sample.stage(&[]).target else {
            unreachable!()
        };
        self.value(json!({"op": "open", "launch": app.program, "args": app.args, "timeout": 30, "launchTimeout": 90}))
    }
}

#[test]
fn a_bad_request_is_answered_and_the_next_one_too() {
    let project = Project::new();
    let mut client = Client::start(&project);
    client.value(json!({"op": "secret", "name": "P", "value": "hunter2"}));
    let long = format!("\"{}\"", "x".repeat(2 << 20));
    let deep = "[".repeat(100_000);
    let requests: [(&[u8], &str); 13] = [
        (b"{\"op\":", "not JSON"),
        (b"\xFF\xFE", "not JSON"),
        (deep.as_bytes(), "not JSON"),
        (b"[]", "not a JSON object"),
        (long.as_bytes(), "limit of 1 MiB"),
        (br#"{"op":"hunter2"}"#, "${secret.P}"),
        (
            br#"{"op":"secret","name":"Q","value":7391}"#,
            "texts `name` and `value`",
        ),
        (b"\xEF\xBB\xBF{\"op\":\"close\"}\r", "no app is open"),
        (br#"{"op":"step","step":{"clik":"a"}}"#, "clik"),
        (
            br#"{"op":"step","step":{"click":"a"},"timeout":-1}"#,
            "not negative",
        ),
        (br#"{"op":"open","lanch":"a"}"#, "lanch"),
        (br#"{"op":"open"}"#, "exactly one"),
        (
            br#"{"op":"open","pid":1,"args":["a"]}"#,
            "only with `launch`",
        ),
    ];
    for (request, part) in requests {
        client.send(request);
        let reply = client.reply();
        assert_eq!(reply["error"]["kind"], "invalid");
        assert_has(reply["error"]["report"].as_str().unwrap(), &[part]);
    }

    client.send(r#"{"id":"last","op":"health"}"#);
    drop(client.server.stdin.take());
    assert_eq!(client.reply()["id"], "last");
    assert!(client.server.wait().unwrap().success());
}

fn steps_run_and_a_secret_reaches_no_reply_and_no_file(sample: Sample) -> wfth::Result<()> {
    let project = Project::new();
    let mut client = Client::start(&project);
    let opened = client.open(sample);
    let step = |step| json!({"op": "step", "step": step});
    assert_eq!(
        client.value(json!({"op": "rows", "locator": {"id": "dgvCustomers"}})),
        8
    );
    client.value(step(json!({"click": {"id": "tsbSearch"}})));

    // The app takes this field for an ordinary one, and logs each keystroke.
    let field = json!({"id": "txtSearchCondition"});
    client.value(json!({"op": "secret", "name": "P", "value": "zq7391"}));
    client.value(
        json!({"op": "step", "step": {"fill": {"id": field["id"], "with": ""}}, "secret": "P"}),
    );
    assert_eq!(
        client.value(json!({"op": "element", "locator": field}))["value"],
        "${secret.P}"
    );
    client.value(step(json!({"press": "Backspace"})));
    client.value(step(
        json!({"fill": {"id": field["id"], "with": "${田中}"}}),
    ));
    assert_eq!(
        client.value(step(json!({"read": {"id": field["id"], "into": "A"}}))),
        "${田中}"
    );

    let failed = client.ask(
        json!({"op": "step", "step": {"expect": {"id": "lblCount", "text": "0件"}}, "timeout": 2}),
    );
    assert_eq!(failed["error"]["kind"], "expectation");
    let report = failed["error"]["report"].as_str().unwrap();
    assert_has(
        report,
        &[
            "8件",
            "failure.png",
            "app log:",
            "txtSearchCondition.Text = \"***\"",
        ],
    );

    drop(client.server.stdin.take());
    assert!(client.server.wait().unwrap().success());
    assert_has_ended(&opened);
    let journal = project.journal(opened["dir"].as_str().unwrap(), "app_log");
    assert_has(
        &json!(journal).to_string(),
        &[r#""type":"form_open","form":"SearchForm""#],
    );
    for file in project
        .files("wfth-runs")
        .iter()
        .filter(|file| file.extension().unwrap() != "png")
    {
        assert!(
            !std::fs::read_to_string(file).unwrap().contains("zq"),
            "{file:?}"
        );
    }
    Ok(())
}

fn a_client_that_dies_in_a_long_step_takes_the_app_with_it(sample: Sample) -> wfth::Result<()> {
    let project = Project::new();
    let mut client = Client::start(&project);
    let opened = client.open(sample);
    client.send(json!({"op": "step", "step": {"click": "無い"}, "timeout": 3600}).to_string());
    let Client {
        mut server,
        replies,
    } = client;
    drop((replies, server.stdin.take()));
    eventually("the server to end", || server.try_wait().unwrap());
    assert_has_ended(&opened);
    Ok(())
}

fn assert_has_ended(opened: &Value) {
    let pid = opened["pid"].as_u64().unwrap() as u32;
    let is_running = || match cfg!(windows) {
        true => wfth_engine::list(&Default::default(), Duration::from_secs(30))
            .unwrap()
            .iter()
            .any(|it| it.pid == pid),
        false => std::fs::read(format!("/proc/{pid}/cmdline")).is_ok_and(|it| !it.is_empty()),
    };
    eventually("the app to end", || (!is_running()).then_some(()));
}
