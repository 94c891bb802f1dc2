//! Windows programs that tests build from C.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};

use super::{Output, Workspace, require};

/// Each program's bytes, by its architecture, source and flags. Parsing windows.h takes a second, so tests share them.
type Programs = BTreeMap<(&'static str, &'static str, &'static [&'static str]), Arc<OnceLock<Vec<u8>>>>;
static PROGRAMS: Mutex<Programs> = Mutex::new(Programs::new());

impl Workspace {
    /// Builds a 64-bit program as `NAME.exe`.
    pub fn build_windows_program(&self, name: &str, source: &'static str, flags: &'static [&'static str]) -> PathBuf {
        self.build_windows_program_for("x86_64", name, source, flags)
    }

    /// `architecture` is `i686` or `x86_64`.
    pub fn build_windows_program_for(
        &self,
        architecture: &'static str,
        name: &str,
        source: &'static str,
        flags: &'static [&'static str],
    ) -> PathBuf {
        let compiler = format!("{architecture}-w64-mingw32-gcc");
        require(&compiler, &format!("gcc-mingw-w64-{}-win32", architecture.replace('_', "-")));
        require("wine", "wine");
        let program = PROGRAMS.lock().unwrap().entry((architecture, source, flags)).or_default().clone();
        let bytes = program.get_or_init(|| {
            let folder = Self::new();
            let (source, output) = (folder.write("main.c", source), folder.path("main.exe"));
            Output::of(Command::new(compiler).arg(source).args(flags).arg("-o").arg(&output)).success();
            std::fs::read(output).unwrap()
        });
        self.write(&format!("{name}.exe"), bytes)
    }
}
