//! Which languages can be read.

use super::engine::Engine;
use crate::Error;

pub(in crate::text) const ENGLISH: &str = "eng";
/// Installed like languages, but they detect scripts and equations.
const NOT_LANGUAGES: [&str; 2] = ["osd", "equ"];
/// Each language of a combination costs its own memory and its own OCR pass.
pub(in crate::text) const MAX_COMBINED: usize = 4;

pub(in crate::text) fn installed() -> Result<Vec<String>, Error> {
    Ok(Engine::installed_languages()?.into_iter().filter(|name| !NOT_LANGUAGES.contains(&name.as_str())).collect())
}

/// Checks a language, or several joined by `+`.
pub(super) fn check(languages: &str, installed: &[String]) -> Result<(), Error> {
    if languages.split('+').count() > MAX_COMBINED {
        return Err(Error::Limit(format!("At most {MAX_COMBINED} languages can be read at once.")));
    }
    match languages.split('+').find(|language| !installed.iter().any(|name| name == language)) {
        None => Ok(()),
        Some(ENGLISH) => {
            let folder = std::env::var("TESSDATA_PREFIX")
                .map(|folder| format!(" TESSDATA_PREFIX says to look for eng.traineddata in {folder}."));
            Err(Error::Unavailable(format!(
                "Reading text needs Tesseract's English data; install the package {}.{}",
                package(ENGLISH),
                folder.unwrap_or_default()
            )))
        }
        Some(unknown) => Err(Error::Invalid(format!(
            "The language {unknown:?} is not installed; installed are: {}. Languages go by Tesseract's names, such as \
             \"deu\" from the package {}.",
            if installed.is_empty() { "none".into() } else { installed.join(", ") },
            package("deu")
        ))),
    }
}

/// The name that Debian and Ubuntu give a language's package.
pub(in crate::text) fn package(languages: &str) -> String {
    let packages: Vec<_> =
        languages.split('+').map(|name| format!("tesseract-ocr-{}", name.replace('_', "-"))).collect();
    packages.join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_english_names_its_package() {
        assert!(matches!(check("eng", &[]), Err(Error::Unavailable(why)) if why.contains("tesseract-ocr-eng")));
    }

    #[test]
    fn any_other_missing_language_is_the_callers_mistake() {
        let installed = ["eng".to_owned(), "fra".to_owned()];
        assert!(check("fra+eng", &installed).is_ok());
        for wrong in ["xyz", "", "eng+", "../eng", "eng\0"] {
            assert!(matches!(check(wrong, &installed), Err(Error::Invalid(why)) if why.contains("eng, fra")));
        }
    }
}
