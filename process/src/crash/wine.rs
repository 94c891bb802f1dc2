//! Unhandled exceptions under Wine, as its messages and exit codes show them.

use super::{Crash, Kind};

const STACK_OVERFLOW: u32 = 0xc000_00fd;
/// The exceptions that end a program, with the words that Wine's messages have for them, or else a common name.
const EXCEPTIONS: [(u32, &str); 22] = [
    (0xc000_0005, "page fault"),
    (STACK_OVERFLOW, "stack overflow"),
    (0xc000_001d, "illegal instruction"),
    (0xc000_0094, "division by zero"),
    (0xc000_0095, "overflow"),
    (0xc000_0096, "privileged instruction"),
    (0xc000_008c, "array bounds"),
    (0x8000_0002, "alignment"),
    (0x8000_0003, "breakpoint"),
    (0x8000_0100, "unimplemented function"),
    (0x8000_0101, "assertion failed"),
    (0xc000_0006, "in-page error"),
    (0xc000_0025, "noncontinuable exception"),
    (0xc000_0374, "heap corruption"),
    (0xc000_0409, "fast fail or stack buffer overrun"),
    (0xc000_0417, "invalid C runtime parameter"),
    (0xc000_041d, "exception in a callback"),
    (0xc000_0602, "fail fast"),
    (0xe06d_7363, "C++ exception"),
    (0xe043_4352, ".NET exception"),
    (0x8013_1623, ".NET fail fast"),
    (0x0eed_fade, "Delphi exception"),
];

/// The first line of the debugger's report, and the heading of the part after the backtrace.
const REPORT_START: &str = "Unhandled exception: ";
const REPORT_MODULES: &str = "Modules:";
const BACKTRACE: &str = "\nBacktrace:";

impl Crash {
    /// The crash that a line of output announces.
    pub(crate) fn in_wine_message(line: &str) -> Option<Self> {
        // Printed whatever WINEDEBUG says.
        if let Some((_, rest)) = line.strip_suffix(", starting debugger...").and_then(|it| it.split_once("wine: ")) {
            let what = rest.rsplit_once(" (thread ").map_or(rest, |(what, _)| what);
            return Some(Self { awaits_backtrace: true, ..Self::described(what) });
        }
        // These end the thread or the process with no debugger, and a stack overflow can leave exit code 0.
        let (_, error) = line.split_once(":err:")?;
        if error.contains("setup_exception") && error.contains(" stack overflow ") {
            return Self::in_exit_code(STACK_OVERFLOW);
        }
        let (_, rest) = error.strip_prefix("seh:")?.split_once(" Unhandled exception code ")?;
        Some(Self::of_exception(Some(leading_hex(rest)?), None))
    }

    /// The crash that a report of Wine's debugger describes. The report may be empty.
    pub(crate) fn in_wine_report(report: &str) -> Self {
        let what = report.lines().find_map(|line| line.strip_prefix(REPORT_START));
        what.map_or_else(|| Self::of_exception(None, None), |what| Self::described(what.trim_end_matches('.')))
    }

    /// A program that handles its own crashes starts no debugger, but still exits with the exception's code.
    pub(crate) fn in_exit_code(code: u32) -> Option<Self> {
        name_of(code).map(|_| Self::of_exception(Some(code), None))
    }

    fn described(what: &str) -> Self {
        let what = what.strip_prefix("Unhandled ").unwrap_or(what);
        if let Some(code) = what.strip_prefix("exception 0x").or(what.strip_prefix("0x")).and_then(leading_hex) {
            return Self::of_exception(Some(code), None);
        }
        let lowercase = what.to_lowercase();
        let code = EXCEPTIONS.iter().find(|(_, words)| lowercase.starts_with(words)).map(|(code, _)| *code);
        Self::of_exception(code, Some(what))
    }

    fn of_exception(code: Option<u32>, what: Option<&str>) -> Self {
        let number = code.map(|code| format!(" 0x{code:08X}")).unwrap_or_default();
        let what = what.or_else(|| name_of(code?)).map(|what| format!(" ({what})")).unwrap_or_default();
        Self {
            cause: format!("unhandled exception{number}{what}"),
            kind: Kind::Exception(code),
            awaits_backtrace: false,
        }
    }
}

fn name_of(code: u32) -> Option<&'static str> {
    EXCEPTIONS.iter().find(|(known, _)| *known == code).map(|(_, name)| *name)
}

fn leading_hex(text: &str) -> Option<u32> {
    u32::from_str_radix(text.split(' ').next()?, 16).ok()
}

/// The address of the instruction that one of Wine's messages blames.
pub(crate) fn fault_address(line: &str) -> Option<u64> {
    let (_, rest) = line.rsplit_once(" at address ")?;
    u64::from_str_radix(rest.split(' ').next()?, 16).ok()
}

/// Whether this line of the debugger's report comes right after the backtrace.
pub fn ends_backtrace(line: &str) -> bool {
    line == REPORT_MODULES
}

/// A report without its lists of modules and threads, which would bury the backtrace.
pub fn up_to_modules(report: &str) -> String {
    report.lines().take_while(|line| !ends_backtrace(line)).flat_map(|line| [line, "\n"]).collect()
}

pub(super) fn split_output(output: &str) -> (&str, Option<&str>) {
    let Some((before, after)) = output.split_once(BACKTRACE) else { return (output, None) };
    let backtrace = after.split_once(&format!("\n{REPORT_MODULES}")).map_or(after, |(backtrace, _)| backtrace);
    let before = before.rsplit_once(REPORT_START).map_or(before, |(before, _)| before);
    (before, Some(backtrace.trim_matches(['\r', '\n'])).filter(|backtrace| !backtrace.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wines_messages_give_the_exception() {
        let cases = [
            (
                "saving…wine: Unhandled page fault on write access to 00000000 at address 0040183A (thread 010c), starting debugger...",
                Some("unhandled exception 0xC0000005 (page fault on write access to 00000000 at address 0040183A)"),
            ),
            (
                "wine: Unhandled exception 0xe0434352 in thread 10c at address 7B012866 (thread 010c), starting debugger...",
                Some("unhandled exception 0xE0434352 (.NET exception)"),
            ),
            (
                "wine: Unimplemented function a.dll.F called at address 7B01 (thread 0024), starting debugger...",
                Some("unhandled exception 0x80000100 (Unimplemented function a.dll.F called at address 7B01)"),
            ),
            (
                "0178:err:virtual:virtual_setup_exception stack overflow 1936 bytes addr 0x1700571ac",
                Some("unhandled exception 0xC00000FD (stack overflow)"),
            ),
            (
                "00bc:err:seh:NtRaiseException Unhandled exception code c0000409 flags 1 addr 0x140001763",
                Some("unhandled exception 0xC0000409 (fast fail or stack buffer overrun)"),
            ),
            ("0024:warn:seh:dispatch_exception EXCEPTION_ACCESS_VIOLATION exception (code=c0000005) raised", None),
            ("0024:err:ole:CoInitializeEx Attempt to change threading model", None),
            ("Unhandled exception: page fault, says the app's own log", None),
        ];
        for (line, cause) in cases {
            assert_eq!(Crash::in_wine_message(line).map(|crash| crash.to_string()).as_deref(), cause, "{line}");
        }
    }

    #[test]
    fn only_the_exceptions_own_code_follows_from_it() {
        let crash = Crash::in_exit_code(0xc000_0005).unwrap();
        assert!([0xc000_0005, -1_073_741_819, 5].into_iter().all(|code| crash.leads_to(code)));
        assert!(![0, 1, 139, 3010].into_iter().any(|code| crash.leads_to(code)));
        assert!([3010, 1603, 0x8007_0005, u32::MAX].into_iter().all(|code| Crash::in_exit_code(code).is_none()));
    }

    #[test]
    fn the_backtrace_is_cut_out_of_the_report() {
        let output = "saving\nUnhandled exception: page fault.\r\nRegister dump:\r\nBacktrace:\r\n=>0 a\r\n  1 b\r\nModules:\r\nPE";
        assert_eq!(split_output(output), ("saving\n", Some("=>0 a\r\n  1 b")));
    }
}
