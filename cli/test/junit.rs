//! JUnit XML, which CI services turn into lists of tests.

use std::time::Duration;

use diorama_supervisor::scenario::Verdict;
use diorama_supervisor::{Code, OrFail, Result};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::results::Case;
use crate::print::sanitize;

const SUITE: &str = "diorama";

pub fn xml(cases: &[Case], time: Duration) -> Result<String> {
    let mut suite = TestSuite::new(SUITE);
    suite.set_time(time).add_test_cases(cases.iter().map(test_case));
    let mut report = Report::new(SUITE);
    report.set_time(time).add_test_suite(suite);
    report.to_string().or_fail(Code::Internal, "Cannot write JUnit XML")
}

fn test_case(case: &Case) -> TestCase {
    let (mut status, line) = match case.run.as_ref().map(|run| &run.verdict) {
        None => (TestCaseStatus::skipped(), None),
        Some(Verdict::Passed) => (TestCaseStatus::success(), None),
        Some(Verdict::Interrupted { line }) => (TestCaseStatus::non_success(NonSuccessKind::Error), Some(line)),
        Some(Verdict::Failed { line, error, .. }) => {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_type(error.code.name());
            (status, Some(line))
        }
    };
    if let Some(failure) = case.failure().as_deref().map(xml_safe) {
        status.set_message(&failure).set_description(&failure);
    }
    let file = xml_safe(&case.scenario.file.to_string_lossy());
    let mut test = TestCase::new(xml_safe(&case.scenario.name), status);
    test.set_classname(&file).set_time(case.duration());
    test.extra.insert("file".into(), file.into());
    test.extra.extend(line.map(|line| ("line".into(), line.to_string().into())));
    if let Some(run) = &case.run {
        test.set_system_out(xml_safe(&run.log));
    }
    let warnings = case.warnings();
    if !warnings.is_empty() {
        test.set_system_err(xml_safe(&warnings.join("\n")));
    }
    test
}

/// XML cannot hold control characters, or these two, in any form.
fn xml_safe(text: &str) -> String {
    sanitize(&text.replace("\r\n", "\n")).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
