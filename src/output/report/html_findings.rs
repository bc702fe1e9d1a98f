//! The findings of the HTML report, each with its grids.

use std::io::{self, Write};

use super::escaped::xml;
use super::{Listing, words};
use crate::finding::{Codes, Drawing, Finding};

pub(super) fn write(listing: Listing, out: &mut impl Write) -> io::Result<()> {
    if listing.count + listing.omitted() == 0 {
        return Ok(());
    }
    write!(out, r#"<section class="findings"><h2>Findings"#)?;
    if listing.omitted() > 0 {
        write!(out, " <small>{}</small>", words::omitted(listing.omitted()))?;
    }
    writeln!(out, r#"</h2><div class="cards">"#)?;
    let mut listed = Codes::NONE;
    for finding in listing.iter() {
        let finding = finding?;
        listed |= finding.code().into();
        write_card(&finding, out)?;
    }
    writeln!(out, "</div>")?;
    if listed.iter().count() > 1 {
        write_filter(listed, out)?;
    }
    writeln!(out, "</section>")
}

/// Buttons that show one code's cards. Only now are the codes known; the styles move them up.
fn write_filter(codes: Codes, out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        r#"<div class="filter" role="radiogroup" aria-label="Code to show">"#
    )?;
    writeln!(
        out,
        r#"<label><input type="radio" name="code" checked>all</label>"#
    )?;
    for code in codes.iter() {
        writeln!(
            out,
            r#"<label><input type="radio" name="code" id="{code}">{code}</label>"#
        )?;
    }
    writeln!(out, "</div>\n<style>")?;
    for code in codes.iter() {
        writeln!(
            out,
            ".findings:has(#{code}:checked) article:not(.{code}) {{ display: none }}"
        )?;
    }
    writeln!(out, "</style>")
}

fn write_card(finding: &Finding, out: &mut impl Write) -> io::Result<()> {
    let (code, drawings) = (finding.code(), &finding.0.drawings);
    let cells_across: usize = drawings.iter().map(|drawing| drawing.order).sum();
    let width = match cells_across {
        0..=12 => "",
        13..=25 => " wide",
        _ => " widest",
    };
    let place = finding.0.place.to_string();
    writeln!(
        out,
        r#"<article class="{code}{width}"><h3><code>{code}</code> {}</h3>"#,
        xml(&place)
    )?;
    write!(
        out,
        r#"<p>{}</p><div class="grids">"#,
        xml(&words::explanation(finding))
    )?;
    for (index, drawing) in drawings.iter().enumerate() {
        write!(out, "\n<figure style=\"--order:{}\">", drawing.order)?;
        write_grid(drawing, out)?;
        let caption = words::caption(finding, index);
        write!(out, "<figcaption>{caption}</figcaption></figure>")?;
    }
    writeln!(out, "</div></article>")
}

/// Leaves out the end tags that HTML allows it to: they would double the size of the page.
fn write_grid(drawing: &Drawing, out: &mut impl Write) -> io::Result<()> {
    let order = drawing.order;
    let (box_rows, box_columns) = drawing.box_size.unwrap_or((order, order));
    write!(out, "<table>")?;
    if box_columns < order {
        let stack = format!(r#"<colgroup span="{box_columns}"></colgroup>"#);
        write!(out, "{}", stack.repeat(order / box_columns))?;
    }
    for (index, cell) in drawing.cells().into_iter().enumerate() {
        if index % (order * box_rows) == 0 {
            write!(out, "<tbody>")?;
        }
        if index % order == 0 {
            write!(out, "<tr>")?;
        }
        let text = xml(if cell == "." { "" } else { cell });
        match drawing.marked.contains(&index) {
            true => write!(out, r#"<td class="marked">{text}"#)?,
            false => write!(out, "<td>{text}")?,
        }
    }
    write!(out, "</table>")
}
