//! Building Rust for Windows.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Mutex,
};

use crate::{
    Error, Result, apt,
    cache::{self, Part},
    command::{self, output, run},
    conda,
    error::At,
    handover, workspace_dir,
};

/// The target that Linux builds Windows programs for.
pub const TARGET: &str = "x86_64-pc-windows-gnu";

const STD_CRATES: &str = "-Zbuild-std=std,panic_unwind,panic_abort,test";
pub(crate) const BARE_PACKAGE: &str =
    "[package]\nname = \"bare\"\nedition = \"2024\"\n[workspace]\n";

/// Cargo, set up to build for Windows. On Windows that is plain cargo.
pub fn cargo() -> Result<Command> {
    let mut command = command::cargo();
    if cfg!(windows) {
        return Ok(command);
    }
    apt::install(&["gcc-mingw-w64-x86-64"])?;
    command.env("CARGO_BUILD_TARGET", TARGET);
    if !Path::new(&rustc(&["--print", "target-libdir", "--target", TARGET])?).is_dir() {
        let flag = format!("--sysroot={}", sysroot()?.display());
        if flag.contains(char::is_whitespace) || env::var_os("RUSTFLAGS").is_some() {
            return Err(Error::new(format!(
                "cannot give rustc `{flag}`: unset RUSTFLAGS and set WFTH_LAB to a folder without \
                 spaces, or run: rustup target add {TARGET}"
            )));
        }
        command.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS", &flag);
        command.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTDOCFLAGS", &flag);
    }
    Ok(command)
}

/// The Windows build of `wfth`, which is brought up to date once in each process that asks.
pub fn windows_wfth() -> Result<PathBuf> {
    static BUILT: Mutex<Option<PathBuf>> = Mutex::new(None);

    if let Some(path) = handover::WFTH.get() {
        return Ok(path);
    }
    let mut built = BUILT.lock().unwrap_or_else(|poison| poison.into_inner());
    if let Some(path) = &*built {
        return Ok(path.clone());
    }
    let path = wfth_location();
    let mut build = cargo()?;
    build.args(["build", "--package", "wfth-cli", "--bins"]);
    // Only the first build is long enough for its progress to be worth showing.
    run(build.args(path.exists().then_some("--quiet")))?;
    Ok(built.insert(path).clone())
}

/// Where cargo puts the Windows build of `wfth`.
pub(crate) fn wfth_location() -> PathBuf {
    let target = env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
    let mut dir = workspace_dir().join(target);
    if !cfg!(windows) {
        dir.push(TARGET);
    }
    dir.join("debug").join("wfth.exe")
}

/// A sysroot that holds the standard library for Windows, for toolchains that lack it.
fn sysroot() -> Result<PathBuf> {
    let compiler = rustc(&["--version"])?;
    let part = Part {
        name: "windows-rust",
        what: "Rust's standard library for Windows, compiled from source",
        recipe: &[&compiler, TARGET, STD_CRATES],
    };
    part.ensure(|dir| {
        let work = dir.join("work");
        let version = compiler.split(' ').nth(1).unwrap_or_default();
        let library = std_sources(&work.join("rust-src"), version)?;
        cache::write(&work.join("Cargo.toml"), BARE_PACKAGE)?;
        cache::write(&work.join("src/lib.rs"), "")?;
        output(
            command::cargo()
                .args(["build", "--release", STD_CRATES, "--target", TARGET])
                .arg("--manifest-path")
                .arg(work.join("Cargo.toml"))
                .env("CARGO_TARGET_DIR", work.join("target"))
                // As in the official build, so that programs may use link-time optimisation.
                .env("RUSTFLAGS", "-Cembed-bitcode=yes")
                .env("RUSTC_WRAPPER", "")
                .env("RUSTC_BOOTSTRAP", "1")
                .env("__CARGO_TESTS_ONLY_SRC_ROOT", library),
        )?;
        let built = work.join("target").join(TARGET).join("release/deps");
        let libraries = dir.join("lib/rustlib").join(TARGET).join("lib");
        cache::copy_files(&built, &["rlib", "rmeta"], &libraries)?;
        fs::remove_dir_all(&work).at(&work)
    })
}

/// The toolchain's own copy of the library's sources, or else one unpacked into `spare`.
fn std_sources(spare: &Path, version: &str) -> Result<PathBuf> {
    let library = "lib/rustlib/src/rust/library";
    let own = Path::new(&rustc(&["--print", "sysroot"])?).join(library);
    if own.is_dir() {
        return Ok(own);
    }
    conda::unpack(spare, "linux-64", &[&format!("rust-src={version}")])
        .map_err(|error| Error::new(format!("{error}\nTry instead: rustup target add {TARGET}")))?;
    Ok(spare.join(library))
}

fn rustc(args: &[&str]) -> Result<String> {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    output(Command::new(rustc).current_dir(workspace_dir()).args(args))
}
