//! Fonts for Japanese, Chinese and Korean in a new prefix.
//!
//! For letters that its dialog font lacks, Wine looks only in the fonts that are linked to it, and those are Microsoft's.

use std::ffi::OsString;

/// Each is a file and a family in it. Wine skips those that are not installed.
const LINKED: [&str; 8] = [
    "NotoSansCJK-Regular.ttc,Noto Sans CJK JP",
    "ipagp.ttf,IPAPGothic",
    "ipaexg.ttf,IPAexGothic",
    "VL-PGothic-Regular.ttf,VL PGothic",
    "wqy-microhei.ttc,WenQuanYi Micro Hei",
    "wqy-zenhei.ttc,WenQuanYi Zen Hei",
    "NanumGothic.ttf,NanumGothic",
    "DroidSansFallbackFull.ttf,Droid Sans Fallback",
];

/// Only a locale of those languages gets the links, since any linked font makes WinForms overflow its stack under Wine 8.
pub(super) fn are_needed(env: &[(OsString, OsString)]) -> bool {
    let is_locale = |name: &OsString| name == "LANG" || name.as_encoded_bytes().starts_with(b"LC_");
    let is_cjk = |value: &OsString| [b"ja", b"zh", b"ko"].iter().any(|it| value.as_encoded_bytes().starts_with(*it));
    env.iter().any(|(name, value)| is_locale(name) && is_cjk(value))
}

/// A key to append to `system.reg`. `str(7)` is a list of strings.
pub(super) fn links() -> String {
    let key = r"Software\\Microsoft\\Windows NT\\CurrentVersion\\FontLink\\SystemLink";
    format!("\n[{key}]\n\"Tahoma\"=str(7):\"{}\\0\"\n", LINKED.join("\\0"))
}
