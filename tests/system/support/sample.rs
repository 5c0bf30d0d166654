//! The three builds of the customer manager.

use std::io::{BufRead, BufReader};
use std::ops::Deref;
use std::process::{Command, Stdio};
use std::time::Duration;

use wfth::{App, By, Element, Launch};
use wfth_lab::{apt, samples_dir};
use wfth_model::driver::{self, Driver, Settings, Target};
use wfth_model::yaml;
use wfth_process::Child;

/// A test machine may be very busy.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sample {
    WinForms,
    Qt,
    Web,
}

/// A sample that is ready to be opened. The web's server runs as long as this lives.
pub struct Stage {
    pub target: Target,
    _server: Option<Child>,
}

/// A sample that is open.
pub struct Running {
    pub app: App,
    _stage: Stage,
}

impl Sample {
    /// The desktop sample that this build drives.
    pub const NATIVE: Self = if cfg!(windows) {
        Self::WinForms
    } else {
        Self::Qt
    };

    pub fn stage(self, args: &[&str]) -> Stage {
        let script = |path: &str| samples_dir().join(path).to_string_lossy().into_owned();
        let (program, first) = match self {
            Self::WinForms => (wfth_lab::winforms_sample().unwrap(), vec![]),
            Self::Qt => {
                apt::install(apt::ACCESSIBILITY).unwrap();
                (wfth_lab::python().unwrap(), vec![script("qt/app.py")])
            }
            Self::Web => {
                apt::install(apt::BROWSER).unwrap();
                let mut server = Command::new(wfth_lab::python().unwrap());
                server
                    .args([&script("web/server.py"), "--port", "0"])
                    .args(args);
                let mut server =
                    Child::spawn(server.stdout(Stdio::piped()).stderr(Stdio::null())).unwrap();
                let url = BufReader::new(server.take_pipes().1.unwrap())
                    .lines()
                    .next()
                    .unwrap()
                    .unwrap();
                return Stage {
                    target: Target::Url(url),
                    _server: Some(server),
                };
            }
        };
        let args = first
            .into_iter()
            .chain(args.iter().map(|arg| arg.to_string()))
            .collect();
        Stage {
            target: Target::Launch(driver::Launch {
                program,
                args,
                ..Default::default()
            }),
            _server: None,
        }
    }

    pub fn start(self, args: &[&str]) -> wfth::Result<Running> {
        let stage = self.stage(args);
        Ok(Running {
            app: stage.launch().start()?,
            _stage: stage,
        })
    }

    /// Starts it, and opens one tab of its window of parts.
    pub fn parts(self, tab: &str) -> wfth::Result<Running> {
        let app = self.start(&[])?;
        app.menu(["ツール", "部品"])?;
        app.id("tabParts").select(tab)?;
        Ok(app)
    }

    /// Starts it with `args`, and searches for 田中.
    pub fn search(self, args: &[&str]) -> wfth::Result<Running> {
        let app = self.start(args)?;
        app.id("tsbSearch").click()?;
        app.id("txtSearchCondition").fill("田中")?;
        app.find(By::name("検索").within("顧客検索")).click()?;
        Ok(app)
    }

    /// The button of a question that says yes. A browser words that itself.
    pub fn yes(self) -> &'static str {
        if self == Self::Web { "OK" } else { "はい" }
    }
}

impl Stage {
    pub fn launch(&self) -> Launch {
        let launch = match &self.target {
            Target::Launch(it) => Launch::program(&it.program).args(&it.args),
            Target::Url(url) => Launch::url(url),
            other => unreachable!("{other:?}"),
        };
        launch
            .headless(true)
            .timeout(PATIENCE)
            .launch_timeout(PATIENCE * 3)
    }

    pub fn driver(&self) -> Box<dyn Driver> {
        wfth_engine::open(
            &self.target,
            &Settings {
                headless: true,
                ..Settings::default()
            },
            PATIENCE * 3,
        )
        .unwrap()
    }

    /// The value of a flow's `app`.
    pub fn app(&self) -> String {
        match &self.target {
            Target::Launch(it) => yaml::map(&[
                ("launch", yaml::value(&it.program.to_string_lossy())),
                (
                    "args",
                    yaml::list(it.args.iter().map(|arg| yaml::value(arg))),
                ),
            ]),
            Target::Url(url) => yaml::map(&[("url", yaml::value(url))]),
            other => unreachable!("{other:?}"),
        }
    }

    /// The flags that name it on a command line.
    pub fn flags(&self) -> Vec<String> {
        match &self.target {
            Target::Launch(it) => {
                let args: Vec<_> = it.args.iter().map(|arg| format!("\"{arg}\"")).collect();
                vec![
                    "--launch".into(),
                    it.program.to_string_lossy().into(),
                    "--launch-args".into(),
                    args.join(" "),
                ]
            }
            Target::Url(url) => vec!["--url".into(), url.clone()],
            other => unreachable!("{other:?}"),
        }
    }
}

impl Running {
    pub fn id(&self, id: &str) -> Element {
        self.app.find(By::id(id))
    }
}

impl Deref for Running {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}
