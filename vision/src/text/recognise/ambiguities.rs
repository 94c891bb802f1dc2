//! Keeps Tesseract from building a table that its neural network never reads.
//!
//! Each engine would sort some 19,000 ambiguous spellings for Tesseract's older recogniser, which is nine tenths of the time
//! that it takes to load. No setting turns that off. But the dynamic linker prefers a program's function to a library's of
//! the same name, so build.rs exports an empty one. The table then stays empty, as it does for a script that has no Latin
//! letters. A Tesseract that binds its own functions, or lacks this one, loads as it always does.

use std::ffi::c_void;

/// `tesseract::UnicharAmbigs::LoadUniversal`.
// SAFETY: the name encodes the parameters, so only a caller that passes these three pointers can reach it. None is used,
// and the original returns nothing.
#[unsafe(export_name = env!("TESSERACT_LOAD_AMBIGUITIES"))]
extern "C" fn load_nothing(_table: *mut c_void, _encoder: *const c_void, _characters: *mut c_void) {}

#[cfg(test)]
mod tests {
    use libloading::os::unix::Library;

    #[test]
    fn the_program_exports_it() {
        // SAFETY: the address is not used.
        let found = unsafe { Library::this().get::<*const ()>(env!("TESSERACT_LOAD_AMBIGUITIES").as_bytes()) };
        assert!(found.is_ok());
    }
}
