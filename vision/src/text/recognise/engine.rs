//! One Tesseract engine, which reads a line at a time.

use std::ffi::{CStr, CString, c_char, c_int};
use std::ops::Range;
use std::ptr;
use std::sync::{Once, RwLock};

use image::GrayImage;

use super::library::{Handle, NETWORK_ONLY, RAW_LINE, Tesseract};
use crate::Error;

/// Tesseract warns about any image that does not claim a resolution of print.
const RESOLUTION: c_int = 300;

/// Read-locked while Tesseract runs, and write-locked forever once the process exits.
static IN_USE: RwLock<()> = RwLock::new(());

pub(super) struct RawWord {
    pub text: String,
    /// Only roughly right.
    pub columns: Range<f32>,
    pub confidence: f32,
}

pub(super) struct Engine {
    api: &'static Tesseract,
    handle: Handle,
}

// SAFETY: an engine has no tie to the thread that made it, and `&mut self` keeps it to one thread at a time.
unsafe impl Send for Engine {}

impl Engine {
    pub fn load(language: &str) -> Result<Self, Error> {
        let mut engine = Self::create()?;
        if !CString::new(language).is_ok_and(|language| engine.initialise(&language)) {
            return Err(Error::Unavailable(format!(
                "Tesseract cannot load its data for \"{language}\"; reinstall the package {}.",
                super::languages::package(language)
            )));
        }
        // We have made the ink dark already, and trying the inverse too would double the time.
        engine.set(c"tessedit_do_invert", c"0");
        Ok(engine)
    }

    /// The languages in Tesseract's data folder, which `TESSDATA_PREFIX` overrides.
    pub fn installed_languages() -> Result<Vec<String>, Error> {
        let mut engine = Self::create()?;
        // Failing to load a language is the quick way to make it choose the folder.
        engine.initialise(c"no-such-language");
        // SAFETY: the engine is live. The answer is an array of strings that ends with null, and is ours to delete.
        unsafe {
            let array = (engine.api.languages)(engine.handle);
            let names = (0..).map(|index| *array.add(index)).take_while(|name| !name.is_null());
            let names = names.map(|name| CStr::from_ptr(name).to_string_lossy().into_owned()).collect();
            (engine.api.delete_texts)(array);
            Ok(names)
        }
    }

    fn create() -> Result<Self, Error> {
        static FIRST: Once = Once::new();
        let _in_use = IN_USE.read();
        let api = Tesseract::get()?;
        // SAFETY: takes nothing, and gives an engine that `drop` deletes.
        let mut engine = Self { api, handle: unsafe { (api.create)() } };
        FIRST.call_once(|| {
            engine.silence_libraries();
            engine.finish_work_before_exit();
        });
        Ok(engine)
    }

    /// For the whole process, whose stdout may be carrying a protocol.
    fn silence_libraries(&mut self) {
        extern "C" fn discard(_: *const c_char) {}
        self.set(c"debug_file", c"/dev/null");
        // SAFETY: the handler lives for ever and touches nothing.
        unsafe { (self.api.set_leptonica_log)(discard) };
    }

    /// A box may still be read after its caller's deadline, and `exit` would destroy Tesseract's globals under it.
    fn finish_work_before_exit(&mut self) {
        extern "C" fn wait() {
            std::mem::forget(IN_USE.write());
        }
        // SAFETY: the engine is live, and the handler lives for ever. Handlers run newest first, so the first call
        // makes Tesseract create its last global, the dictionary cache, before ours is registered.
        unsafe {
            (self.api.clear_cache)(self.handle);
            libc::atexit(wait);
        }
    }

    fn initialise(&mut self, language: &CStr) -> bool {
        let _in_use = IN_USE.read();
        // SAFETY: the engine is live, the string outlives the call, and a null folder means the default.
        unsafe { (self.api.initialise)(self.handle, ptr::null(), language.as_ptr(), NETWORK_ONLY) == 0 }
    }

    fn set(&mut self, name: &CStr, value: &CStr) {
        // SAFETY: the engine is live, and copies both strings.
        unsafe { (self.api.set_variable)(self.handle, name.as_ptr(), value.as_ptr()) };
    }

    /// Tesseract's four OpenMP threads spin against ours and make it many times slower. `OMP_THREAD_LIMIT` would reach
    /// the apps we launch, and `omp_set_num_threads` loses to Tesseract's own thread counts.
    fn keep_openmp_to_this_thread(&self) {
        if let Some(set_levels) = self.api.set_openmp_levels {
            // SAFETY: it only sets a number for the calling thread.
            unsafe { set_levels(0) };
        }
    }

    /// Reads one line of dark text on white, which Tesseract passes to its neural network without layout analysis.
    pub fn read(&mut self, image: &GrayImage) -> Vec<RawWord> {
        let _in_use = IN_USE.read();
        self.keep_openmp_to_this_thread();
        let (width, height) = (image.width() as c_int, image.height() as c_int);
        // SAFETY: the engine is live, and copies the `width` times `height` bytes that the image has. The table is
        // null or a string that is ours to delete.
        unsafe {
            (self.api.set_page_mode)(self.handle, RAW_LINE);
            (self.api.set_image)(self.handle, image.as_ptr(), width, height, 1, width);
            (self.api.set_resolution)(self.handle, RESOLUTION);
            let table = (self.api.table)(self.handle, 0);
            if table.is_null() {
                return Vec::new();
            }
            let words = CStr::from_ptr(table).to_string_lossy().lines().filter_map(word_of_row).collect();
            (self.api.delete_text)(table);
            words
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _in_use = IN_USE.read();
        // SAFETY: the engine is live, and is not used again.
        unsafe { (self.api.delete)(self.handle) }
    }
}

/// Only the rows for words have a text.
fn word_of_row(row: &str) -> Option<RawWord> {
    let [.., left, _top, width, _height, percent, text] = row.split('\t').collect::<Vec<_>>()[..] else { return None };
    let (left, width, percent): (f32, f32, f32) = (left.parse().ok()?, width.parse().ok()?, percent.parse().ok()?);
    let text = Some(text.trim().to_owned()).filter(|text| !text.is_empty())?;
    Some(RawWord { text, columns: left..left + width, confidence: (percent / 100.0).clamp(0.0, 1.0) })
}
