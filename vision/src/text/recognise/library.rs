//! Tesseract's C interface, loaded when text is first read.
//!
//! It brings some fifty libraries with it. Linked in, they would cost every command and every keeper 15 ms and 11 MB.

use std::ffi::{c_char, c_int, c_void};
use std::sync::OnceLock;

use libloading::Library;

use crate::Error;

/// The versions whose interface is the one below. The last name serves systems that number the file otherwise.
const FILE_NAMES: [&str; 3] = ["libtesseract.so.5", "libtesseract.so.4", "libtesseract.so"];

/// From `TessOcrEngineMode` and `TessPageSegMode`.
pub(super) const NETWORK_ONLY: c_int = 1;
pub(super) const RAW_LINE: c_int = 13;

pub(super) type Handle = *mut c_void;
type Text = *const c_char;

pub(super) struct Tesseract {
    pub create: unsafe extern "C" fn() -> Handle,
    pub delete: unsafe extern "C" fn(Handle),
    pub initialise: unsafe extern "C" fn(Handle, folder: Text, language: Text, mode: c_int) -> c_int,
    pub languages: unsafe extern "C" fn(Handle) -> *const Text,
    pub clear_cache: unsafe extern "C" fn(Handle),
    pub set_variable: unsafe extern "C" fn(Handle, name: Text, value: Text) -> c_int,
    pub set_page_mode: unsafe extern "C" fn(Handle, c_int),
    pub set_image: unsafe extern "C" fn(Handle, *const u8, width: c_int, height: c_int, depth: c_int, stride: c_int),
    pub set_resolution: unsafe extern "C" fn(Handle, c_int),
    pub table: unsafe extern "C" fn(Handle, page: c_int) -> Text,
    pub delete_text: unsafe extern "C" fn(Text),
    pub delete_texts: unsafe extern "C" fn(*const Text),
    pub set_leptonica_log: unsafe extern "C" fn(extern "C" fn(Text)),
    /// Absent where Tesseract was built without OpenMP.
    pub set_openmp_levels: Option<unsafe extern "C" fn(c_int)>,
    _library: Library,
}

impl Tesseract {
    /// A failure is not cached, since the package may be installed while we run.
    pub fn get() -> Result<&'static Self, Error> {
        static LOADED: OnceLock<Tesseract> = OnceLock::new();
        if let Some(loaded) = LOADED.get() {
            return Ok(loaded);
        }
        let [newest, older @ ..] = FILE_NAMES;
        let loaded = Self::load(newest).or_else(|cause| older.into_iter().flat_map(Self::load).next().ok_or(cause));
        let loaded = loaded.map_err(|cause| {
            Error::Unavailable(format!("Reading text needs Tesseract, from the package tesseract-ocr ({cause})."))
        })?;
        Ok(LOADED.get_or_init(|| loaded))
    }

    fn load(file: &str) -> Result<Self, libloading::Error> {
        // SAFETY: loading only constructs the libraries' own globals. Each field has the signature that capi.h,
        // Leptonica or the OpenMP standard gives its function, and `_library` keeps them all loaded.
        unsafe {
            let library = Library::new(file)?;
            Ok(Self {
                create: *library.get(b"TessBaseAPICreate")?,
                delete: *library.get(b"TessBaseAPIDelete")?,
                initialise: *library.get(b"TessBaseAPIInit2")?,
                languages: *library.get(b"TessBaseAPIGetAvailableLanguagesAsVector")?,
                clear_cache: *library.get(b"TessBaseAPIClearPersistentCache")?,
                set_variable: *library.get(b"TessBaseAPISetVariable")?,
                set_page_mode: *library.get(b"TessBaseAPISetPageSegMode")?,
                set_image: *library.get(b"TessBaseAPISetImage")?,
                set_resolution: *library.get(b"TessBaseAPISetSourceResolution")?,
                table: *library.get(b"TessBaseAPIGetTsvText")?,
                delete_text: *library.get(b"TessDeleteText")?,
                delete_texts: *library.get(b"TessDeleteTextArray")?,
                set_leptonica_log: *library.get(b"leptSetStderrHandler")?,
                set_openmp_levels: library.get(b"omp_set_max_active_levels").ok().map(|function| *function),
                _library: library,
            })
        }
    }
}
