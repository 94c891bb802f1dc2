//! For build scripts: builds a Windows program that Diorama embeds, if this machine has a cross-compiler.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const COMPILER: &str = "x86_64-w64-mingw32-gcc";
/// A windowed program, so that Wine starts no console for it. It prints with Wine's own C library, to stay small.
const FLAGS: [&str; 5] = ["-std=c11", "-Os", "-s", "-mwindows", "-D__USE_MINGW_ANSI_STDIO=0"];

/// Builds the C files in `folder` as `name` in `OUT_DIR`. Without a compiler that file is empty, and a warning says
/// that the build cannot read `what`.
pub fn build(folder: &str, libraries: &[&str], name: &str, what: &str) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={folder}");
    let program = PathBuf::from(env::var("OUT_DIR")?).join(name);
    let path = env::var_os("PATH").unwrap_or_default();
    let Some(compiler) = env::split_paths(&path).map(|folder| folder.join(COMPILER)).find(|file| file.exists()) else {
        // Cargo takes a missing file for a changed one, so the next build looks for the compiler again.
        println!("cargo::rerun-if-changed={COMPILER}");
        println!("cargo::warning={COMPILER} is not installed, so this build cannot read {what}");
        return Ok(fs::write(program, [])?);
    };
    let files = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let mut sources: Vec<_> = files.filter(|file| file.extension().is_some_and(|kind| kind == "c")).collect();
    sources.sort();
    let status = Command::new(compiler).args(FLAGS).args(sources).args(libraries).arg("-o").arg(program).status()?;
    if status.success() { Ok(()) } else { Err(format!("{COMPILER} failed ({status})").into()) }
}
