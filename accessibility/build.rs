//! Builds the Win32 helper, if this machine has a cross-compiler. Without one the file that is embedded is empty.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const SOURCE: &str = "src/win32/helper";
const COMPILER: &str = "x86_64-w64-mingw32-gcc";
/// A windowed program, so that Wine starts no console for it. It prints with Wine's own C library, to stay small.
const FLAGS: [&str; 5] = ["-std=c11", "-Os", "-s", "-mwindows", "-D__USE_MINGW_ANSI_STDIO=0"];
const LIBRARIES: [&str; 7] = ["-ldbghelp", "-lntdll", "-lole32", "-loleacc", "-loleaut32", "-lshlwapi", "-luxtheme"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SOURCE}");
    let helper = PathBuf::from(env::var("OUT_DIR")?).join("helper.exe");
    let path = env::var_os("PATH").unwrap_or_default();
    let Some(compiler) = env::split_paths(&path).map(|folder| folder.join(COMPILER)).find(|file| file.exists()) else {
        // Cargo takes a missing file for a changed one, so the next build looks for the compiler again.
        println!("cargo::rerun-if-changed={COMPILER}");
        println!("cargo::warning={COMPILER} is not installed, so this build cannot read the controls of Wine programs");
        return Ok(fs::write(helper, [])?);
    };
    let files = fs::read_dir(SOURCE)?.flatten().map(|entry| entry.path());
    let mut sources: Vec<_> = files.filter(|file| file.extension().is_some_and(|kind| kind == "c")).collect();
    sources.sort();
    let status = Command::new(compiler).args(FLAGS).args(sources).args(LIBRARIES).arg("-o").arg(helper).status()?;
    if status.success() { Ok(()) } else { Err(format!("{COMPILER} failed ({status})").into()) }
}
