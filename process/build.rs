//! Builds the program that reads a running Wine's registry.

#[path = "../accessibility/cross_compile.rs"]
mod cross_compile;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    cross_compile::build("src/registry", &["-lntdll"], "reader.exe", "the registry of a running Wine")
}
