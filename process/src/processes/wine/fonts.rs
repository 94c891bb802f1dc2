//! Fonts for Japanese, Chinese and Korean in a new prefix.
//!
//! For letters that its dialog font lacks, Wine looks only in fonts that have the names of Microsoft's. A replacement
//! gives such a name to the first installed font of a list, and does nothing if none is installed.

use std::fmt::Write;

const JAPANESE: &[&str] =
    &["Noto Sans CJK JP", "Source Han Sans JP", "IPAPGothic", "IPAexGothic", "TakaoPGothic", "VL PGothic"];
const SIMPLIFIED_CHINESE: &[&str] = &["Noto Sans CJK SC", "Source Han Sans CN"];
const TRADITIONAL_CHINESE: &[&str] = &["Noto Sans CJK TC", "Source Han Sans TW"];
const KOREAN: &[&str] = &["Noto Sans CJK KR", "Source Han Sans KR", "NanumGothic", "UnDotum"];
/// These have most letters of all four.
const GENERAL: &[&str] = &["WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Droid Sans Fallback"];

const REPLACED: [(&[&str], &[&str]); 4] = [
    (&["MS UI Gothic", "MS Gothic", "MS PGothic", "Meiryo", "Meiryo UI", "Yu Gothic", "Yu Gothic UI"], JAPANESE),
    (&["SimSun", "NSimSun", "Microsoft YaHei", "Microsoft YaHei UI"], SIMPLIFIED_CHINESE),
    (&["PMingLiU", "MingLiU", "Microsoft JhengHei", "Microsoft JhengHei UI"], TRADITIONAL_CHINESE),
    (&["Gulim", "Dotum", "Malgun Gothic"], KOREAN),
];

/// A key to append to `user.reg`. `str(7)` is a list of strings.
pub(super) fn replacements() -> String {
    let mut key = "\n[Software\\\\Wine\\\\Fonts\\\\Replacements]\n".to_owned();
    for (names, fonts) in REPLACED {
        let list = [fonts, GENERAL].concat().join("\\0");
        names.iter().for_each(|name| _ = writeln!(key, "\"{name}\"=str(7):\"{list}\\0\""));
    }
    key
}
