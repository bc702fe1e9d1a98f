//! JUnit XML. A file that passed is a test that passed, a finding is a failure, and whatever kept
//! the run from its end is an error. So every run that did not pass has one of those two.

use std::io::{self, Write};

use super::escaped::xml;
use super::summary::{self, Outcome};
use super::{Listing, Style, text, words};
use crate::engine::Report;

const TOOL: &str = "sudokulint";

pub(super) fn write(report: &Report, listing: Listing, out: &mut impl Write) -> io::Result<()> {
    let files = summary::file_rows(report).into_iter();
    let passed = files.filter(|file| file.outcome == Outcome::Passed);
    let mut passed: Vec<_> = passed.map(|file| file.name).collect();
    if passed.is_empty() && report.passed() {
        // Some servers reject a report without tests.
        passed.push(TOOL.into());
    }
    let failures = listing.count + u64::from(listing.omitted() > 0);
    let errors = report.errors.len() as u64 + u64::from(report.stopped_early);
    let tests = passed.len() as u64 + failures + errors;

    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    let figures = format!(
        r#"name="{TOOL}" tests="{tests}" failures="{failures}" errors="{errors}" time="{:.3}""#,
        report.run.seconds
    );
    writeln!(
        out,
        "<testsuites {figures}>\n  <testsuite {figures} skipped=\"0\">"
    )?;
    for path in &passed {
        writeln!(
            out,
            r#"    <testcase classname="{}" name="all records"/>"#,
            xml(path)
        )?;
    }
    write_failures(report, listing, out)?;
    for (index, error) in report.errors.iter().enumerate() {
        let (path, message) = summary::error_parts(error);
        let name = format!("error {}", index + 1);
        let fault = Fault {
            element: "error",
            kind: "error",
            message: &message,
        };
        fault.write(path, &name, &error.to_string(), out)?;
    }
    if report.stopped_early {
        let message = summary::STOPPED_EARLY;
        let fault = Fault {
            element: "error",
            kind: "stopped-early",
            message,
        };
        fault.write(None, "stopped early", message, out)?;
    }

    let mut summary = Vec::new();
    text::write_summary(report, Style::default(), &mut summary)?;
    out.write_all(b"    <system-out>")?;
    for line in String::from_utf8_lossy(&summary).lines() {
        writeln!(out, "{}", xml(line))?;
    }
    writeln!(out, "</system-out>\n  </testsuite>\n</testsuites>")
}

fn write_failures(report: &Report, listing: Listing, out: &mut impl Write) -> io::Result<()> {
    for finding in listing.iter() {
        let finding = finding?;
        let (kind, message) = (finding.code().name(), &words::explanation(&finding));
        // Servers merge tests of one name, and records can share a line.
        let name = match finding.record() {
            Some(record) => format!("record {record}: {kind}"),
            None => format!("{kind}: {message}"),
        };
        let fault = Fault {
            element: "failure",
            kind,
            message,
        };
        fault.write(Some(finding.path()), &name, &finding.to_string(), out)?;
    }
    if listing.omitted() > 0 {
        let message = &words::omitted(listing.omitted());
        let details = format!("in all: {}", words::code_counts(&report.tally));
        let fault = Fault {
            element: "failure",
            kind: "omitted",
            message,
        };
        fault.write(None, "findings not listed", &details, out)?;
    }
    Ok(())
}

/// Why a test did not pass.
struct Fault<'a> {
    element: &'static str,
    kind: &'static str,
    message: &'a str,
}

impl Fault<'_> {
    fn write(
        &self,
        path: Option<&str>,
        name: &str,
        details: &str,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let (element, kind) = (self.element, self.kind);
        let (class, name) = (xml(path.unwrap_or(TOOL)), xml(name));
        let (message, details) = (xml(self.message), xml(details));
        write!(out, r#"    <testcase classname="{class}" name="{name}""#)?;
        if path.is_some() {
            write!(out, r#" file="{class}""#)?;
        }
        write!(
            out,
            ">\n      <{element} type=\"{kind}\" message=\"{message}\">"
        )?;
        writeln!(out, "{details}</{element}>\n    </testcase>")
    }
}
