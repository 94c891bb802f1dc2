//! pixman and xkbcommon, loaded when they are first used.
//!
//! Smithay calls both as if they were linked. The program must start without them, so that `doctor` can name their
//! packages, and a copy beside it would not be seen in a sandbox. So we define each function that is used, and pass the
//! call on. The linker then leaves the libraries out. A function that is missing from the lists links its library again.

use std::sync::OnceLock;

use libloading::Library;

/// Defines C functions that call those of the same name and signature in a [`SystemLibrary`].
macro_rules! forward {
    ($library:ident: $(fn $name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $kind),*) $(-> $result)? {
            static FUNCTION: std::sync::OnceLock<unsafe extern "C" fn($($kind),*) $(-> $result)?> =
                std::sync::OnceLock::new();
            // SAFETY: the signature is the one in the library's header, and the caller keeps that function's rules.
            unsafe { FUNCTION.get_or_init(|| $library.function(stringify!($name)))($($argument),*) }
        }
    )*};
}

mod pixman;
mod xkbcommon;

pub static PIXMAN: SystemLibrary = SystemLibrary::new("libpixman-1.so.0", "pixman_image_create_bits_no_clear");
pub static XKBCOMMON: SystemLibrary = SystemLibrary::new("libxkbcommon.so.0", "xkb_utf32_to_keysym");

pub struct SystemLibrary {
    pub file: &'static str,
    /// The newest function that is used, which an old version lacks.
    newest: &'static str,
    loaded: OnceLock<Library>,
}

impl SystemLibrary {
    const fn new(file: &'static str, newest: &'static str) -> Self {
        Self { file, newest, loaded: OnceLock::new() }
    }

    /// Says why it cannot be used, if so. It is looked for again each time, since it may have been installed meanwhile.
    pub fn check(&self) -> Result<(), String> {
        self.load().map(drop).map_err(|cause| cause.to_string())
    }

    fn load(&self) -> Result<&Library, libloading::Error> {
        if let Some(library) = self.loaded.get() {
            return Ok(library);
        }
        // SAFETY: both libraries initialise only their own state when they are loaded.
        let library = unsafe { Library::new(self.file) }?;
        // SAFETY: the address is not used.
        unsafe { library.get::<*const ()>(self.newest.as_bytes()) }?;
        Ok(self.loaded.get_or_init(|| library))
    }

    /// Ends the process if the library is missing, since a C function has no way to report that.
    ///
    /// # Safety
    ///
    /// `F` is the type of a pointer to that function.
    unsafe fn function<F: Copy>(&'static self, name: &str) -> F {
        // SAFETY: the caller vouches for the type, and the library is never unloaded.
        let found = self.load().and_then(|library| unsafe { library.get::<F>(name.as_bytes()) });
        *found.unwrap_or_else(|cause| {
            eprintln!("diorama: {cause}. `diorama doctor` names the package to install.");
            std::process::exit(1)
        })
    }
}
