//! Which inputs can share a file.

use super::destinations::Destinations;
use super::form::Form;
use crate::engine::Source;
use crate::support::error::{Error, Result};

pub(super) fn require_alike(
    destinations: &Destinations<'_>,
    first: &Source,
    later: &Source,
) -> Result<()> {
    for file in &destinations.files {
        let form = destinations.form_of(file, first);
        let [own, wanted] = [later, first].map(|source| match form {
            Some(form) => in_table(source, form, destinations.plan.grid.is_mixed),
            None => verbatim(source),
        });
        if own != wanted {
            let (path, first) = (file.path.display(), &first.name);
            let message = format!(
                "{path} needs inputs of one layout, but this is {own} and {first} is {wanted}"
            );
            return Err(Error::input(&later.name, message));
        }
    }
    Ok(())
}

fn verbatim(source: &Source) -> String {
    format!(
        "{} ({})",
        source.description.framing.form,
        notation(source, &["."])
    )
}

fn in_table(source: &Source, form: Form, is_mixed: bool) -> String {
    let has_solutions = form.is_bare() && source.description.has_solutions;
    let grids = if has_solutions {
        "puzzles with solutions"
    } else {
        "puzzles"
    };
    match is_mixed {
        true => grids.to_owned(),
        // A reader takes both for a blank.
        false => format!("{grids} ({})", notation(source, &[".", "0"])),
    }
}

fn notation(source: &Source, usual_blanks: &[&str]) -> String {
    let notation = &source.description.notation;
    let blank = Some(notation.alphabet.name(0)).filter(|blank| !usual_blanks.contains(blank));
    let blank = blank.map_or(String::new(), |blank| format!(" and blank {blank}"));
    format!(
        "{}, symbols {}{blank}",
        notation.shape,
        notation.alphabet.summary()
    )
}
