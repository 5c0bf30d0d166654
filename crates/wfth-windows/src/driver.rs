//! The driver, which hands each call to the part that does it.

use std::sync::Arc;
use std::time::Duration;

use wfth_model::driver::*;
use wfth_model::{Deadline, Grid, Handle, Node, Rows};
use windows::Win32::UI::WindowsAndMessaging::WM_CLOSE;

use crate::app::{self, App, Call, Processes, lock};
use crate::camera::ScreenCamera;
use crate::changes::Watch;
use crate::element::Element;
use crate::sys::message;
use crate::sys::process::Process;
use crate::sys::screen::{self, PhysicalPixels};
use crate::sys::window::Window;
use crate::worker::Worker;
use crate::{grid, input, listen, native, perform, reach, settle, tree, uia};

/// How long a process may go on after its windows have gone, for the error to be its exit.
const DYING: Duration = Duration::from_millis(250);

pub struct WindowsDriver {
    app: Arc<App>,
    first: About,
    watch: Watch,
    worker: Worker,
}

impl WindowsDriver {
    pub fn new(app: Arc<App>, main: Window) -> Result<Self> {
        Ok(Self {
            first: describe(&app, main),
            watch: Watch::start(&app)?,
            worker: Worker::default(),
            app,
        })
    }

    /// Asks what never changes about the first windows, which takes far longer than any later
    /// reading and should not count against the first step. What fails here is asked again then.
    pub fn warm_up(&mut self, deadline: Deadline) {
        const ANSWER: Duration = Duration::from_secs(3);
        const LONGEST: Duration = Duration::from_secs(30);
        if self.first.source != "msaa" {
            return;
        }
        let _ = self.call("reading its tree", deadline.at_most(LONGEST), |call| {
            let main = call.app.main().ok_or(Error::Stale)?;
            call.within(ANSWER).to(main).ping()?;
            tree::read(call, &Query::default())
        });
    }

    fn call<T: Send + 'static>(
        &mut self,
        doing: &str,
        deadline: Deadline,
        job: impl FnOnce(Call) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.app.check_running()?;
        let app = self.app.clone();
        let result = self.worker.run(doing, deadline, move || {
            let app = &app;
            job(Call { app, deadline })
        });
        if result.is_err() {
            let app = &self.app;
            let dying = Call { app, deadline }.within(DYING);
            dying.poll(|| app.check_running().map(|()| app.main().is_some()))?;
        }
        result
    }
}

fn describe(app: &App, main: Window) -> About {
    let _pixels = PhysicalPixels::enter();
    let pid = main.pid();
    let process = Process::open(pid);
    About {
        process: process.as_ref().map(Process::name).unwrap_or_default(),
        pid,
        hwnd: main.id(),
        cmdline: Process::open_to_read(pid)
            .and_then(|it| it.command_line())
            .unwrap_or_default(),
        source: app.automation.sources(app.backend, main).into(),
        monitors: screen::monitors(),
    }
}

impl Driver for WindowsDriver {
    fn about(&self) -> About {
        let main = self.app.main();
        main.map_or_else(|| self.first.clone(), |main| describe(&self.app, main))
    }

    fn tree(&mut self, query: &Query, deadline: Deadline) -> Result<Node> {
        let query = query.clone();
        self.call("reading its tree", deadline, move |call| {
            tree::read(call, &query)
        })
    }

    fn element(&mut self, handle: Handle, deadline: Deadline) -> Result<Node> {
        self.call("reading an element", deadline, move |call| {
            tree::element(call, &call.app.element(handle)?)
        })
    }

    fn focused(&mut self, deadline: Deadline) -> Result<Option<Node>> {
        self.call("looking for the focus", deadline, tree::focused)
    }

    fn grid(&mut self, handle: Handle, rows: &Rows, deadline: Deadline) -> Result<Grid> {
        let rows = rows.clone();
        self.call("reading a grid", deadline, move |call| {
            grid::read(call, handle, &rows)
        })
    }

    fn options(&mut self, handle: Handle, deadline: Deadline) -> Result<Option<Vec<String>>> {
        self.call("reading a combo box", deadline, move |call| {
            perform::options(call, handle)
        })
    }

    fn bounds(&mut self, handle: Handle, deadline: Deadline) -> Result<Option<(f64, f64)>> {
        self.call("reading a range", deadline, move |call| {
            match call.app.element(handle)? {
                Element::Window(window) => native::bounds(call, window),
                Element::Automated(window, id) => uia::bounds(call, window, &id),
                _ => Ok(None),
            }
        })
    }

    fn reach(&mut self, handle: Handle, deadline: Deadline) -> Result<Reach> {
        self.call("bringing an element into view", deadline, move |call| {
            reach::reach(call, &call.app.element(handle)?)
        })
    }

    fn input(&mut self, inputs: &[Input], deadline: Deadline) -> Result<()> {
        let inputs = inputs.to_vec();
        self.call("sending input", deadline, move |call| {
            input::send(call, &inputs)
        })
    }

    fn perform(&mut self, handle: Handle, action: &Action, deadline: Deadline) -> Result<()> {
        let action = action.clone();
        self.call("operating an element", deadline, move |call| {
            perform::perform(call, &call.app.element(handle)?, &action)
        })
    }

    fn settle(&mut self, deadline: Deadline) -> Result<()> {
        self.call("waiting for it to handle input", deadline, settle::settle)
    }

    fn wait_for_change(&mut self, deadline: Deadline) -> Result<bool> {
        self.watch.wait(&self.app, deadline)
    }

    fn camera(&mut self) -> Result<Box<dyn Camera>> {
        Ok(Box::new(ScreenCamera::new(&self.app)))
    }

    fn listen(&mut self, sink: Arc<dyn Sink>, deadline: Deadline) -> Result<Box<dyn Listening>> {
        self.call("starting to listen", deadline, |call| {
            listen::start(call, sink)
        })
    }

    fn notes(&mut self) -> Vec<Note> {
        match &mut *lock(&self.app.processes) {
            Processes::Launched(child) => child.notes(),
            Processes::Attached(..) => Vec::new(),
        }
    }

    fn close(&mut self, deadline: Deadline) -> Result<()> {
        if matches!(*lock(&self.app.processes), Processes::Launched(_)) {
            // Whatever the outcome, the app is ended next.
            let _ = self.call("closing it", deadline, ask_to_close);
            end(&self.app);
        }
        Ok(())
    }
}

/// Returns once the app has exited, or plainly will not: it hangs, or a dialog waits for an answer.
fn ask_to_close(call: Call) -> Result<()> {
    const PATIENCE: Duration = Duration::from_secs(1);
    input::release_buttons(call.app);
    let mut asked = Vec::new();
    call.poll(|| {
        call.app.check_running()?;
        let windows = call.app.windows();
        let Some(main) = call.app.main_among(&windows) else {
            return Ok(false);
        };
        if asked.contains(&main) || windows.iter().any(|it| app::is_modal(*it, &windows)) {
            return Ok(true);
        }
        let answer = call.within(PATIENCE).to(main).ping();
        if matches!(answer, Err(Error::Unresponsive(_))) {
            return Ok(true);
        }
        asked.push(main);
        message::post(main, WM_CLOSE, 0, 0);
        Ok(matches!(settle::drain(call), Err(Error::Unresponsive(_))))
    })
    .map(drop)
}

fn end(app: &App) {
    if let Processes::Launched(child) = &mut *lock(&app.processes) {
        child.stop(Duration::ZERO);
    }
}

impl Drop for WindowsDriver {
    fn drop(&mut self) {
        {
            let _pixels = PhysicalPixels::enter();
            input::release_buttons(&self.app);
        }
        end(&self.app);
        // Letting go of a hung app's objects blocks, so a worker does it.
        let app = self.app.clone();
        self.worker.start(move || app.release_objects());
    }
}
