//! JUnit XML. A file that passed is a test that passed, a finding is a failure, and whatever kept
//! the run from its end is an error. So every run that did not pass has one of those two.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};

use super::summary::{self, Outcome};
use super::{Out, Style, View, text, words};
use crate::output::finding_list::Block;
use crate::support::escape::printable;

const TOOL: &str = "sudokulint";
const INDENT: usize = 2;

pub(super) fn write(view: View, out: &mut Out) -> io::Result<()> {
    let report = view.report;
    let files = summary::file_rows(report).into_iter();
    let passed = files.filter(|file| file.outcome == Outcome::Passed);
    let mut passed: Vec<_> = passed.map(|file| file.name).collect();
    if passed.is_empty() && report.passed() {
        // Some servers reject a report without tests.
        passed.push(TOOL.into());
    }
    let failures = view.listed() + u64::from(view.omitted() > 0);
    let errors = report.errors.len() as u64 + u64::from(report.stopped_early);
    let figures: [(&str, &str); _] = [
        ("name", TOOL),
        (
            "tests",
            &(passed.len() as u64 + failures + errors).to_string(),
        ),
        ("failures", &failures.to_string()),
        ("errors", &errors.to_string()),
        ("time", &format!("{:.3}", report.run.seconds)),
    ];

    let mut xml = Writer::new_with_indent(&mut *out, ' ', INDENT);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let suites = xml.create_element("testsuites").with_attributes(figures);
    suites.write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(figures);
        let suite = suite.with_attribute(("skipped", "0"));
        suite.write_inner_content(|xml| write_suite(view, &passed, xml))?;
        Ok(())
    })?;
    writeln!(out)
}

fn write_suite(view: View, passed: &[String], xml: &mut Writer<impl Write>) -> io::Result<()> {
    let report = view.report;
    for path in passed {
        xml.create_element("testcase")
            .with_attributes([("classname", &*printable(path)), ("name", "all records")])
            .write_empty()?;
    }
    view.write_findings(xml.get_mut(), write_block)?;
    if view.omitted() > 0 {
        let message = words::omitted(view.omitted());
        let details = format!("in all: {}", words::code_counts(report.tally.counts()));
        Fault::Failure("omitted", &message).write(None, "findings not listed", &details, xml)?;
    }
    for (number, error) in (1..).zip(&report.errors) {
        let (path, message) = summary::error_parts(error);
        let name = format!("error {number}");
        Fault::Error("error", &message).write(path, &name, &error.to_string(), xml)?;
    }
    if report.stopped_early {
        let message = summary::STOPPED_EARLY;
        Fault::Error("stopped-early", message).write(None, "stopped early", message, xml)?;
    }

    let (mut figures, mut warnings) = (Vec::new(), Vec::new());
    text::write_summary(report, Style::default(), &mut figures)?;
    text::write_warnings(&report.warnings, Style::default(), &mut warnings)?;
    for (element, text) in [("system-out", figures), ("system-err", warnings)] {
        if !text.is_empty() {
            xml.create_element(element)
                .write_text_content(BytesText::new(&String::from_utf8_lossy(&text)))?;
        }
    }
    Ok(())
}

fn write_block(block: &Block, out: &mut Vec<u8>) -> io::Result<()> {
    // Only open elements tell the writer how far to indent.
    let mut xml = Writer::new_with_indent(out, ' ', INDENT);
    for name in ["testsuites", "testsuite"] {
        xml.write_event(Event::Start(BytesStart::new(name)))?;
    }
    xml.get_mut().clear();
    block.visit(|_, finding| {
        let (kind, message) = (finding.code().name(), &words::explanation(finding));
        // Servers merge tests of one name, and records can share a line.
        let name = match finding.record() {
            Some(record) => format!("record {record}: {kind}"),
            None => format!("{kind}: {message}"),
        };
        let fault = Fault::Failure(kind, message);
        fault.write(Some(finding.path()), &name, &finding.to_string(), &mut xml)
    })
}

/// Why a test did not pass: a type and a message.
enum Fault<'a> {
    Failure(&'static str, &'a str),
    Error(&'static str, &'a str),
}

impl Fault<'_> {
    fn write(
        self,
        path: Option<&str>,
        name: &str,
        details: &str,
        xml: &mut Writer<impl Write>,
    ) -> io::Result<()> {
        let (element, kind, message) = match self {
            Self::Failure(kind, message) => ("failure", kind, message),
            Self::Error(kind, message) => ("error", kind, message),
        };
        let class = &*printable(path.unwrap_or(TOOL));
        xml.create_element("testcase")
            .with_attributes([("classname", class), ("name", &printable(name))])
            .with_attributes(path.map(|_| ("file", class)))
            .write_inner_content(|xml| {
                xml.create_element(element)
                    .with_attributes([("type", kind), ("message", &printable(message))])
                    .write_text_content(BytesText::new(&printable(details)))?;
                Ok(())
            })?;
        Ok(())
    }
}
