//! Files of text that users write.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use diorama_error::{Code, OrFail, Result};

/// Reads UTF-8, or UTF-16 with a byte-order mark, and refuses a file of more than `max_bytes`.
pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .or_fail(Code::InvalidArgument, format_args!("Cannot read {}", path.display()))?;
    if bytes.len() as u64 > max_bytes {
        return Err(Code::Limit.because(format!("{} is over the limit of {max_bytes} bytes.", path.display())));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
            Err(Code::InvalidArgument
                .because(format!("{}:{line}: this is not UTF-8. Save the file as UTF-8.", path.display())))
        }
    }
}
