//! JUnit XML, which CI services turn into lists of tests.

use std::time::Duration;

use diorama_supervisor::{Code, OrFail, Result};
use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};

use super::results::{self, Attempt, Status, Suite, Test};
use crate::print::sanitize;

pub const NAME: &str = "diorama";

pub fn xml(suites: &[Suite]) -> Result<String> {
    let mut report = Report::new(NAME);
    report.set_time(results::duration(suites));
    for Suite { name, duration, tests } in suites {
        let mut suite = TestSuite::new(xml_safe(name));
        suite.set_time(*duration).add_test_cases(tests.iter().map(test_case));
        report.add_test_suite(suite);
    }
    report.to_string().or_fail(Code::Internal, "Cannot write JUnit XML")
}

fn test_case(test: &Test) -> TestCase {
    let mut status = match test.status {
        Status::Passed | Status::Flaky => TestCaseStatus::success(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        Status::Skipped => TestCaseStatus::skipped(),
    };
    let Attempt { message, line, code, log, .. } = &test.last;
    if let Some(code) = code {
        status.set_type(xml_safe(code));
    }
    if let Some(message) = message.as_deref().map(xml_safe) {
        status.set_message(&message).set_description(&message);
    }
    match test.failure() {
        // Its results do not say how the earlier attempts failed.
        Some(only) if test.status == Status::Flaky && test.retried.is_empty() => status.add_rerun(rerun(only)),
        _ => status.add_reruns(test.retried.iter().map(rerun)),
    };
    let file = xml_safe(&test.file);
    let mut case = TestCase::new(xml_safe(&test.name), status);
    case.set_classname(&file).set_time(test.duration());
    case.extra.insert("file".into(), file.into());
    case.extra.extend(line.map(|line| ("line".into(), line.to_string().into())));
    case.add_properties(test.case.iter().map(|variables| Property::new("matrix", xml_safe(variables))));
    case.add_properties(test.tags.iter().map(|tag| Property::new("tag", xml_safe(tag))));
    if let Some(log) = log {
        case.set_system_out(xml_safe(log));
    }
    if !test.warnings.is_empty() {
        case.set_system_err(xml_safe(&test.warnings.join("\n")));
    }
    case
}

fn rerun(attempt: &Attempt) -> TestRerun {
    let [message, code, log] =
        [&attempt.message, &attempt.code, &attempt.log].map(|text| xml_safe(text.as_deref().unwrap_or_default()));
    let mut rerun = TestRerun::new(NonSuccessKind::Failure);
    rerun.set_time(Duration::from_millis(attempt.duration_ms)).set_type(code).set_message(&message).set_system_out(log);
    rerun
}

/// XML cannot hold control characters, or these two, in any form.
fn xml_safe(text: &str) -> String {
    sanitize(&text.replace("\r\n", "\n")).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
