//! The branches of the registry that Wine saves, and how names are compared.

pub(super) const MACHINE: &str = "HKLM";
pub(super) const USER: &str = "HKCU";
pub(super) const DEFAULT_USER: &str = r"HKU\.Default";

pub(super) struct Root {
    pub name: &'static str,
    /// How the target of a link names it.
    pub kernel_name: &'static str,
    pub file: &'static str,
    pub is_optional: bool,
}

pub(super) const ROOTS: [Root; 3] = [
    Root { name: MACHINE, kernel_name: r"\Registry\Machine", file: "system.reg", is_optional: false },
    Root { name: USER, kernel_name: r"\Registry\User\S-1-5-21-0-0-0-1000", file: "user.reg", is_optional: false },
    Root { name: DEFAULT_USER, kernel_name: r"\Registry\User\.Default", file: "userdef.reg", is_optional: true },
];

/// A name in the form in which it is compared: Windows ignores letter case, one character at a time.
pub(super) fn fold(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.chars().map(|letter| letter.to_lowercase().next().unwrap_or(letter)).collect()
}

/// What follows `key` in `path`, if that is the key or lies below it. `key` is in ASCII.
pub(super) fn below<'a>(path: &'a str, key: &str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(key.len())?;
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix('\\')? };
    start.eq_ignore_ascii_case(key).then_some(rest)
}

pub(super) fn join(key: &str, rest: &str) -> String {
    if rest.is_empty() || key.is_empty() { format!("{key}{rest}") } else { format!(r"{key}\{rest}") }
}
