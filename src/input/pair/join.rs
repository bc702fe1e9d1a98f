//! Puts answers in the order of their puzzles, by their ids.

use std::collections::VecDeque;
use std::io;

use hashbrown::HashMap;

use super::ahead::Ahead;
use crate::input::batch::BatchSpec;
use crate::input::decoded::Decoded;
use crate::input::description::Description;
use crate::input::limits::refusal;
use crate::input::notation::Defect;
use crate::input::record::Record;
use crate::settings::ColumnChoice;
use crate::support::escape::excerpt;

/// Files whose first so many ids are in step are taken to stay so, and are not held in memory.
const IN_STEP: usize = 200_000;

/// The answers in a piece, once they are in order.
const PIECE_RECORDS: usize = 1024;

/// One of the two inputs.
pub(super) struct Side<'s, 'a> {
    pub description: &'s Description,
    pub records: &'s mut Ahead<'a>,
}

#[derive(Default)]
pub(super) struct Joined {
    pub note: Option<String>,
    /// Whether the ids that were not read yet must still be shown to agree.
    pub is_in_step: bool,
}

/// `7.0` is `7`, since pandas makes floats of a column with a gap.
fn id_of<'a>(record: &Record<'a>) -> &'a [u8] {
    let id = record.id.unwrap_or_default();
    (id.strip_suffix(b".0")
        .filter(|number| number.iter().all(u8::is_ascii_digit)))
    .unwrap_or(id)
}

/// A record that is broken has no id, and so keeps its place.
pub(super) fn agree(puzzle: &Record<'_>, answer: &Record<'_>) -> bool {
    let (puzzle, answer) = (id_of(puzzle), id_of(answer));
    puzzle == answer || puzzle.is_empty() || answer.is_empty()
}

/// `name` is that of the answers.
pub(super) fn join(
    puzzles: Side<'_, '_>,
    answers: Side<'_, '_>,
    name: &str,
    choice: &ColumnChoice,
) -> io::Result<Joined> {
    if let Some(wanted) = choice.name() {
        let require = |side: &Side<'_, '_>| side.description.require_id(wanted);
        require(&puzzles).or_else(|_| require(&answers))?;
    }
    let by_position = |cause: String| match choice.name() {
        Some(wanted) => Err(refusal(format_args!("--id-column {wanted}: {cause}"))),
        None => Ok(Joined {
            note: Some(format!("answers go by position, as {cause}")),
            is_in_step: false,
        }),
    };
    let (own, theirs) = match (&puzzles.description.id_field, &answers.description.id_field) {
        (None, None) if *choice == ColumnChoice::Off => return Ok(Joined::default()),
        (None, _) => return by_position("the puzzles have no ids".to_owned()),
        (_, None) => return by_position(format!("{name} has no ids")),
        (Some(own), Some(theirs)) => (own, theirs),
    };
    let mut note = format!("answers joined by id: their {theirs} is the puzzles' {own}");

    let named = |error| refusal(format_args!("{name}: {error}"));
    let limit = if choice.name().is_some() {
        usize::MAX
    } else {
        IN_STEP
    };
    puzzles.records.hold(limit)?;
    answers.records.hold(limit).map_err(named)?;
    let is_in_step = are_in_step(puzzles.records, answers.records, limit);
    if is_in_step {
        return Ok(Joined {
            note: Some(note),
            is_in_step,
        });
    }
    puzzles.records.hold(usize::MAX)?;
    answers.records.hold(usize::MAX).map_err(named)?;
    let (mut sorted, broken) = match in_order(puzzles.records, answers.records) {
        Ok(joined) => joined,
        Err(cause) => return by_position(cause),
    };
    if broken > 0 {
        note += &format!("; broken answers without an id, which are left out: {broken}");
    }
    // What the pieces left over must still be reported.
    let mut end = Decoded::new(&answers.records.notation);
    for piece in answers.records.held.drain(..) {
        end.extent.leftovers.merge(piece.extent.leftovers);
    }
    sorted.push_back(end);
    answers.records.held = sorted;
    Ok(Joined {
        note: Some(note),
        is_in_step: false,
    })
}

/// Whether the first so many records of each have the same ids. Empty lines may follow the answers.
fn are_in_step(puzzles: &Ahead<'_>, answers: &Ahead<'_>, limit: usize) -> bool {
    let reaches_limit = |side: &Ahead<'_>| side.records().take(limit).count() == limit;
    let are_long = reaches_limit(answers);
    let mut firsts = answers
        .records()
        .take(limit)
        .filter(|answer| !answer.is_sample);
    let is_answered = |puzzle| {
        firsts
            .next()
            .map_or(are_long, |answer| agree(&puzzle, &answer))
    };
    reaches_limit(puzzles) == are_long
        && puzzles.records().take(limit).all(is_answered)
        && firsts.all(|answer| id_of(&answer).is_empty())
}

/// The answers for each puzzle in turn, and how many have no id. Or else why they cannot be joined.
fn in_order(
    puzzles: &Ahead<'_>,
    answers: &Ahead<'_>,
) -> Result<(VecDeque<Decoded>, usize), String> {
    let (mut ranks, mut count) = (HashMap::new(), 0);
    for id in puzzles.records().map(|puzzle| id_of(&puzzle)) {
        if !id.is_empty() && ranks.insert(id, count).is_some() {
            return Err(format!("two puzzles have the id {}", excerpt(id)));
        }
        count += 1;
    }
    let (mut places, mut broken) = (Vec::new(), 0);
    for (number, piece) in answers.held.iter().enumerate() {
        for index in 0..piece.len() {
            let answer = piece.record(index);
            match (ranks.get(id_of(&answer)), answer.puzzle) {
                (Some(&rank), _) => places.push((rank, number as u32, index as u32)),
                (None, Err(defect)) if id_of(&answer).is_empty() => {
                    broken += usize::from(!defect.is_empty_line());
                }
                (None, _) => {
                    return Err(format!("no puzzle has the id {}", excerpt(id_of(&answer))));
                }
            }
        }
    }
    places.sort_unstable();

    let (mut sorted, mut piece) = (VecDeque::new(), Decoded::new(&answers.notation));
    let (mut places, spec) = (
        &places[..],
        BatchSpec {
            capacity: PIECE_RECORDS,
            raw: false,
        },
    );
    for rank in 0..count {
        let own = places.split_off(..places.iter().take_while(|place| place.0 == rank).count());
        let own = own.unwrap_or_default().iter();
        let mut own = own
            .map(|&(_, number, index)| answers.held[number as usize].record(index as usize))
            .filter(|answer| answer.puzzle != Err(Defect::Unanswered));
        let first = own
            .next()
            .unwrap_or(Record::new(0, &[], Err(Defect::Unanswered)));
        for (index, answer) in [first].into_iter().chain(own).enumerate() {
            piece.push(
                Record {
                    id: None,
                    is_sample: index > 0,
                    ..answer
                },
                spec,
            );
        }
        if piece.len() >= PIECE_RECORDS {
            sorted.push_back(std::mem::replace(
                &mut piece,
                Decoded::new(&answers.notation),
            ));
        }
    }
    sorted.push_back(piece);
    Ok((sorted, broken))
}
