//! Which running app a target means.

use wfth_model::driver::{Error, Target, WindowInfo};

/// The first of `windows` that belongs to the app which `target` attaches to.
pub fn select_window<'a>(
    windows: &'a [WindowInfo],
    target: &Target,
) -> Result<&'a WindowInfo, Error> {
    let having = |test: &dyn Fn(&WindowInfo) -> bool| -> Vec<_> {
        windows.iter().filter(|window| test(window)).collect()
    };
    let (found, wanted) = match target {
        Target::Pid(pid) => (having(&|it| it.pid == *pid), format!("process {pid}")),
        Target::Window(id) => (having(&|it| it.hwnd == *id), format!("the handle {id}")),
        Target::Process(name) => {
            let lower = name.to_lowercase();
            let lower = lower.strip_suffix(".exe").unwrap_or(&lower);
            let mut found = having(&|it| it.process.to_lowercase() == lower);
            if found.is_empty() && !lower.is_empty() {
                found = having(&|it| it.process.to_lowercase().contains(lower));
            }
            (found, format!("a process named like {name:?}"))
        }
        _ => {
            return Err(Error::Invalid(
                "this target is not a running desktop app".into(),
            ));
        }
    };
    match found.as_slice() {
        [] => Err(Error::NotFound(format!(
            "no window belongs to {wanted}; `wfth inspect list` shows the windows that are open"
        ))),
        [first, rest @ ..] if rest.iter().all(|it| it.pid == first.pid) => Ok(first),
        several => {
            let list = several
                .iter()
                .map(|it| format!("\n  {} (pid {}): {:?}", it.process, it.pid, it.title));
            let list: String = list.collect();
            Err(Error::Invalid(format!(
                "there is more than one of {wanted}; choose by pid:{list}"
            )))
        }
    }
}

#[cfg(test)]
mod tests {
    use wfth_model::WindowId;

    use super::*;

    #[test]
    fn a_whole_name_wins_and_two_equal_matches_are_refused() {
        let windows =
            [("Editor", 1), ("EditorHelper", 2), ("Editor", 1)].map(|(process, pid)| WindowInfo {
                hwnd: WindowId(0),
                title: String::new(),
                process: process.into(),
                pid,
            });
        let pid =
            |name: &str| select_window(&windows, &Target::Process(name.into())).map(|it| it.pid);
        assert_eq!(pid("editor.exe"), Ok(1));
        assert_eq!(pid("HELP"), Ok(2));
        assert!(matches!(pid("edit"), Err(Error::Invalid(list)) if list.contains("pid 2")));
        assert!(matches!(pid("other"), Err(Error::NotFound(_))));
    }
}
