//! The lab, used as the other crates' tests use it.

use std::process::Command;

use wfth_lab::{Result, output};

#[test]
fn python_can_import_the_qt_sample() -> Result<()> {
    let mut python = Command::new(wfth_lab::python()?);
    python.current_dir(wfth_lab::samples_dir().join("qt"));
    python.args(["-B", "-c", "import main_form; print(main_form.__name__)"]);
    assert_eq!(output(&mut python)?, "main_form");
    Ok(())
}

#[cfg(windows)]
#[test]
fn the_winforms_sample_refuses_an_unknown_fault() -> Result<()> {
    let mut sample = Command::new(wfth_lab::winforms_sample()?);
    let result = sample.args(["--fault", "wrong-colour"]).output()?;
    assert_eq!(result.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&result.stderr).contains("wrong-count"));
    Ok(())
}

#[cfg(target_os = "linux")]
mod desktops {
    use std::{
        fs,
        process::{Child, Stdio},
        thread,
        time::{Duration, Instant},
    };

    use wfth_lab::{Result, Wine, output};

    fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !holds() {
            assert!(Instant::now() < deadline, "gave up waiting until {what}");
            thread::sleep(Duration::from_millis(100));
        }
    }

    fn shows(wine: &Wine, title: &str) -> bool {
        let search = ["search", "--onlyvisible", "--name", title];
        wine.display().xdotool(search).is_ok()
    }

    fn has_ended(child: &mut Child) -> bool {
        child.try_wait().unwrap().is_some()
    }

    #[test]
    fn a_windows_program_passes_on_its_output_and_exit_code() -> Result<()> {
        let wine = Wine::start()?;
        let result = wine
            .command("cmd")
            .args(["/c", "echo hello& exit 7"])
            .output()?;
        assert_eq!(result.stdout, b"hello\r\n");
        assert_eq!(result.status.code(), Some(7));
        Ok(())
    }

    #[test]
    fn desktops_side_by_side_have_their_own_scaling() -> Result<()> {
        let query = "import ctypes; u = ctypes.windll.user32; u.SetProcessDPIAware(); \
                     print(u.GetDpiForSystem(), u.GetSystemMetrics(0))";
        let python = wfth_lab::windows_python()?;
        let (normal, scaled) = (Wine::start()?, Wine::with_dpi(144)?);
        let ask = |wine: &Wine| output(wine.command(&python).args(["-c", query]));
        assert_eq!(ask(&normal)?, "96 1280");
        assert_eq!(ask(&scaled)?, "144 1920");
        Ok(())
    }

    #[test]
    fn dropping_a_desktop_ends_its_programs_and_no_others() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let data = folder.path().join("顧客.json");
        let (dropped, kept) = (Wine::start()?, Wine::start()?);
        let mut sample = dropped.command(wfth_lab::winforms_sample()?);
        let mut sample = sample.args(["--data", &dropped.path(&data)]).spawn()?;
        let mut shell = kept.command("cmd");
        let mut shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
        wait_until("the sample shows", || shows(&dropped, "顧客管理"));
        assert!(fs::read_to_string(data)?.contains("田中太郎"));
        assert!(!shows(&kept, "顧客管理"));

        drop(dropped);
        wait_until("the sample ends", || has_ended(&mut sample));
        assert!(!has_ended(&mut shell));
        drop(kept);
        wait_until("the shell ends", || has_ended(&mut shell));
        Ok(())
    }
}
