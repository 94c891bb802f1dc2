//! Builds the Win32 helper.

mod cross_compile;

const LIBRARIES: [&str; 7] = ["-ldbghelp", "-lntdll", "-lole32", "-loleacc", "-loleaut32", "-lshlwapi", "-luxtheme"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    cross_compile::build("src/win32/helper", &LIBRARIES, "helper.exe", "the controls of Wine programs")
}
