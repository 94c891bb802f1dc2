//! Has programs export the function in src/text/recognise/ambiguities.rs. Cargo applies a build script's linker arguments
//! only to its own package, so the package of the `diorama` command names this script too.

const SYMBOL: &str = "_ZN9tesseract13UnicharAmbigs13LoadUniversalERKNS_10UNICHARSETEPS1_";

fn main() {
    // Without this, a change to any file of the package would run it again.
    println!("cargo::rerun-if-changed=Cargo.toml");
    println!("cargo::rustc-env=TESSERACT_LOAD_AMBIGUITIES={SYMBOL}");
    println!("cargo::rustc-link-arg=-Wl,--undefined={SYMBOL},--export-dynamic-symbol={SYMBOL}");
}
