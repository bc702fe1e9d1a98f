//! A table of findings. What else keeps it from being the whole truth has a row at the end.

use std::io::{self, Write};

use super::{Listing, summary, words};
use crate::engine::Report;
use crate::finding::Place;
use crate::support::escape::printable;

const HEADER: &str = "path,line,record,code,cells,message,other_path,other_line,other_record";

pub(super) fn write(report: &Report, listing: Listing, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{HEADER}")?;
    for finding in listing.iter() {
        let finding = finding?;
        write_place(&finding.0.place, out)?;
        write!(out, ",{},", finding.code().name())?;
        for (index, cell) in finding.cells().iter().enumerate() {
            write!(out, "{}{cell}", if index == 0 { "" } else { " " })?;
        }
        out.write_all(b",")?;
        write_text(finding.message(), out)?;
        out.write_all(b",")?;
        match &finding.0.other {
            Some(other) => write_place(other, out)?,
            None => out.write_all(b",,")?,
        }
        out.write_all(b"\n")?;
    }
    if listing.omitted() > 0 {
        write_remark("", "omitted", &words::omitted(listing.omitted()), out)?;
    }
    if report.stopped_early {
        write_remark("", "stopped-early", summary::STOPPED_EARLY, out)?;
    }
    for (path, message) in report.errors.iter().map(summary::error_parts) {
        write_remark(path.unwrap_or_default(), "error", &message, out)?;
    }
    Ok(())
}

fn write_remark(path: &str, code: &str, message: &str, out: &mut impl Write) -> io::Result<()> {
    write_text(path, out)?;
    write!(out, ",,,{code},,")?;
    write_text(message, out)?;
    out.write_all(b",,,\n")
}

fn write_place(place: &Place, out: &mut impl Write) -> io::Result<()> {
    write_text(&place.path, out)?;
    for number in [place.line, place.record] {
        match number {
            Some(number) => write!(out, ",{number}")?,
            None => out.write_all(b",")?,
        }
    }
    Ok(())
}

/// An apostrophe in front keeps a spreadsheet from taking the text for a formula.
fn write_text(text: &str, out: &mut impl Write) -> io::Result<()> {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text != "-";
    // In much of the world, spreadsheets split at semicolons.
    if !is_formula && memchr::memchr3(b',', b';', b'"', text.as_bytes()).is_none() {
        return out.write_all(text.as_bytes());
    }
    out.write_all(if is_formula { b"\"'" } else { b"\"" })?;
    for (index, piece) in text.split('"').enumerate() {
        out.write_all(if index == 0 { b"" } else { b"\"\"" })?;
        out.write_all(piece.as_bytes())?;
    }
    out.write_all(b"\"")
}
