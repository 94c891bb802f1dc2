//! Predicts that an app will use X11, so that Xwayland can start before the app connects.

use std::fs::File;
use std::path::Path;

use elf::ElfStream;
use elf::abi::{DT_NEEDED, SHT_DYNAMIC};
use elf::endian::NativeEndian;

use super::{Launch, Processes, ShellChoice, wine};

/// A program that is linked to one of these as well as to Xlib prefers Wayland.
const WAYLAND_LIBRARIES: [&str; 5] = ["libwayland-client", "libgtk-3", "libgdk-3", "libgtk-4", "libQt6Gui"];

impl Processes {
    /// A wrong answer costs only time or memory. A script, for one, is never known to use X11.
    pub fn will_use_x11(&self, launch: Launch) -> bool {
        match launch.shell.unwrap_or(self.setup.shell) {
            ShellChoice::X11 => true,
            ShellChoice::Wayland => false,
            ShellChoice::Both => self.invocation(launch).is_ok_and(|mut invocation| {
                let is_wine = wine::interpret(&mut invocation).is_ok() && wine::is_wine(&invocation);
                is_wine || invocation.program_file().is_some_and(|file| links_only_xlib(&file))
            }),
        }
    }
}

fn links_only_xlib(program: &Path) -> bool {
    let libraries = needed_libraries(program).unwrap_or_default();
    let links = |name: &str| libraries.iter().any(|library| library.starts_with(name));
    links("libX11.so") && !WAYLAND_LIBRARIES.into_iter().any(links)
}

fn needed_libraries(program: &Path) -> Option<Vec<String>> {
    let mut file = ElfStream::<NativeEndian, _>::open_stream(File::open(program).ok()?).ok()?;
    let dynamic = file.section_headers().iter().find(|section| section.sh_type == SHT_DYNAMIC)?;
    let names = *file.section_headers().get(dynamic.sh_link as usize)?;
    let needed = file.dynamic().ok()??.iter().filter(|entry| entry.d_tag == DT_NEEDED);
    let offsets: Vec<_> = needed.map(|entry| entry.d_val() as usize).collect();
    let names = file.section_data_as_strtab(&names).ok()?;
    offsets.into_iter().map(|offset| Some(names.get(offset).ok()?.to_owned())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_known_by_its_libraries() {
        assert!(links_only_xlib(Path::new("/usr/bin/xterm")));
        for other in ["/usr/bin/foot", "/usr/bin/zenity", "/usr/bin/xvfb-run", "/usr/bin", "/nonexistent"] {
            assert!(!links_only_xlib(Path::new(other)), "{other}");
        }
    }
}
