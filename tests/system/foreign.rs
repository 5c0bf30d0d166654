//! Software that we did not write.

/// One of the programs that come with Wine. Windows itself has other ones, or none by that name.
#[cfg(windows)]
pub fn wine_program(name: &str) -> Option<String> {
    let system = std::path::Path::new(&std::env::var("SystemRoot").ok()?).join("system32");
    if !system.join("winecfg.exe").exists() {
        eprintln!("skipped: this is not Wine");
        return None;
    }
    Some(system.join(name).to_string_lossy().into_owned())
}
