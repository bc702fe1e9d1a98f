//! A small corpus in every form, with and without headers and known names. No clean one gets a
//! warning, and none with a damaged record passes without one.

use super::forms::{FORMS, Form, Pair};
use super::stores::{STORES, Store};
use super::*;

/// What a cut leaves. Fewer cells can be a size line, such as `36` or `4 2`.
const MIN_CELLS: usize = 3;

#[derive(Clone, Copy, Debug)]
enum Damage {
    Conflict,
    /// The puzzle has lost its end.
    Short,
    Long,
    StrangeMark,
    HashForFirstCell,
    SpacesForBlanks,
    Prose,
    Number,
    /// The record's text ends within the puzzle.
    Cut,
    LostLineEnd,
}

const DAMAGES: [Damage; 10] = {
    use Damage::*;
    [
        Conflict,
        Short,
        Long,
        StrangeMark,
        HashForFirstCell,
        SpacesForBlanks,
        Prose,
        Number,
        Cut,
        LostLineEnd,
    ]
};

impl Damage {
    fn puzzle(self, pair: &Pair, random: &mut Random) -> String {
        let (puzzle, first) = (&pair.puzzle, &pair.puzzle[..1]);
        // Also a conflict, for the forms that write any blank as 0.
        let conflict = format!("{first}{first}{}", &puzzle[2..]);
        match self {
            Self::Conflict => conflict,
            Self::Short => puzzle[..MIN_CELLS + random.below(puzzle.len() - MIN_CELLS)].to_owned(),
            Self::Long => format!("{puzzle}{first}"),
            Self::StrangeMark => format!("z{}", &puzzle[1..]),
            Self::HashForFirstCell => format!("#{first}{first}{}", &puzzle[3..]),
            Self::SpacesForBlanks => conflict.replace('.', " "),
            Self::Prose => format!("Please solve {conflict} for me"),
            Self::Number => "5E+80".to_owned(),
            Self::Cut | Self::LostLineEnd => puzzle.clone(),
        }
    }
}

/// What a table calls its id, puzzle, solution and level.
const NAMES: [Option<[&str; 4]>; 4] = [
    Some(["id", "puzzle", "solution", "level"]),
    Some(["id", "question", "answer", "source"]),
    Some(["Nr", "Rätsel", "Lösung", "Stufe"]),
    None,
];

/// Which of those it has, in order.
const COLUMNS: [&[usize]; 5] = [&[1, 2], &[0, 1, 3], &[0, 1, 2, 3], &[2, 1], &[1, 3]];

#[derive(Clone, Copy, Debug)]
enum Syntax {
    Separated(&'static str),
    CellColumns,
    JsonLines,
    JsonArray,
    Stored(Store),
}

const SYNTAXES: &[Syntax] = &[
    Syntax::Separated(","),
    Syntax::Separated(";"),
    Syntax::Separated("\t"),
    Syntax::CellColumns,
    Syntax::JsonLines,
    Syntax::JsonArray,
];

type RecordText = dyn Fn(&Pair, usize) -> String;

/// A way to write a corpus.
struct Writer {
    name: String,
    start: String,
    record: Box<RecordText>,
    between: &'static str,
    end: &'static str,
    /// For a binary form, whose records have no text to damage.
    encode: Option<fn(&str) -> Vec<u8>>,
}

impl Writer {
    fn of_form(form: &Form, order: usize) -> Self {
        let Form {
            between,
            end,
            record,
            ..
        } = *form;
        Self {
            name: form.name.into(),
            start: form.start(order),
            record: Box::new(record),
            between,
            end,
            encode: None,
        }
    }

    fn of_table(
        syntax: Syntax,
        names: Option<[&'static str; 4]>,
        columns: &'static [usize],
        order: usize,
    ) -> Self {
        let row = move |texts: [String; 4], separator| {
            columns
                .iter()
                .map(|&column| &*texts[column])
                .collect::<Vec<_>>()
                .join(separator)
        };
        let values = |pair: &Pair, index: usize| {
            [
                format!("p{index}"),
                pair.puzzle.clone(),
                pair.solution.clone(),
                ["easy", "hard"][index % 2].into(),
            ]
        };
        let header = |separator| {
            names.map_or(String::new(), |names| {
                row(names.map(String::from), separator) + "\n"
            })
        };
        let object = move |pair: &Pair, index| {
            let values = values(pair, index);
            match names {
                Some(names) => format!(
                    "{{{}}}",
                    row(
                        [0, 1, 2, 3]
                            .map(|column| format!("{:?}: {:?}", names[column], values[column])),
                        ", "
                    )
                ),
                None => format!("[{}]", row(values.map(|value| format!("{value:?}")), ", ")),
            }
        };
        let separated = |separator: &'static str| Self {
            name: format!("{syntax:?} {names:?} {columns:?}"),
            start: header(separator),
            record: Box::new(move |pair, index| row(values(pair, index), separator)),
            between: "\n",
            end: "\n",
            encode: None,
        };
        match syntax {
            Syntax::Separated(separator) => separated(separator),
            Syntax::CellColumns => {
                let cells = |name| {
                    (0..order * order)
                        .map(|cell| format!("{name}{cell}"))
                        .collect::<Vec<_>>()
                        .join(",")
                };
                let header = names.map(|[id, puzzle, solution, level]| {
                    row(
                        [id.into(), cells(puzzle), cells(solution), level.into()],
                        ",",
                    ) + "\n"
                });
                let record = move |pair: &Pair, index| {
                    let [id, puzzle, solution, level] = values(pair, index);
                    row(
                        [
                            id,
                            forms::cells(&puzzle, ","),
                            forms::cells(&solution, ","),
                            level,
                        ],
                        ",",
                    )
                };
                Self {
                    start: header.unwrap_or_default(),
                    record: Box::new(record),
                    ..separated(",")
                }
            }
            Syntax::JsonLines => Self {
                start: String::new(),
                record: Box::new(object),
                ..separated(",")
            },
            Syntax::JsonArray => Self {
                start: "{\"items\": [\n".into(),
                record: Box::new(object),
                between: ",\n",
                end: "\n]}",
                ..separated(",")
            },
            Syntax::Stored((_, encode)) => {
                let start =
                    row(names.unwrap_or(["0", "1", "2", "3"]).map(String::from), ",") + "\n";
                Self {
                    start,
                    encode: Some(encode),
                    ..separated(",")
                }
            }
        }
    }

    fn all(order: usize) -> Vec<Self> {
        let mut all: Vec<_> = FORMS
            .iter()
            .map(|form| Self::of_form(form, order))
            .collect();
        all.extend(npy::ARRAYS.map(|(name, text, encode)| Self {
            name: format!("npy of {name}"),
            encode: Some(encode),
            ..Self::of_form(FORMS.iter().find(|form| form.name == text).unwrap(), order)
        }));
        for syntax in (SYNTAXES.iter().copied()).chain(STORES.iter().copied().map(Syntax::Stored)) {
            for names in NAMES {
                all.extend(COLUMNS.map(|columns| Self::of_table(syntax, names, columns, order)));
            }
        }
        all
    }

    /// `None` if this form cannot have that damage.
    fn write(
        &self,
        pairs: &[Pair],
        damage: Option<(Damage, usize)>,
        random: &mut Random,
    ) -> Option<String> {
        let mut text = self.start.clone();
        for (index, pair) in pairs.iter().enumerate() {
            let record = |puzzle: String| {
                (self.record)(
                    &Pair {
                        puzzle,
                        solution: pair.solution.clone(),
                        ..*pair
                    },
                    index,
                )
            };
            let (whole, after) = (
                record(pair.puzzle.clone()),
                if index + 1 < pairs.len() {
                    self.between
                } else {
                    self.end
                },
            );
            text += &match damage
                .filter(|&(_, place)| place == index)
                .map(|(damage, _)| damage)
            {
                None => whole + after,
                Some(Damage::Cut | Damage::LostLineEnd) if self.encode.is_some() => return None,
                Some(Damage::Cut) => {
                    let place_of = |cell: usize| {
                        let other = record(format!(
                            "{}z{}",
                            &pair.puzzle[..cell],
                            &pair.puzzle[cell + 1..]
                        ));
                        whole
                            .bytes()
                            .zip(other.bytes())
                            .position(|(own, other)| own != other)
                            .unwrap()
                    };
                    whole[..place_of(MIN_CELLS + random.below(pair.puzzle.len() - MIN_CELLS - 1))]
                        .to_owned()
                        + after
                }
                Some(Damage::LostLineEnd) if index + 1 < pairs.len() && after == "\n" => whole,
                Some(Damage::LostLineEnd) => return None,
                // Only cells that stand together can be taken for a number.
                Some(Damage::Number) if !whole.contains(&pair.puzzle) => return None,
                Some(damage) => record(damage.puzzle(pair, random)) + after,
            };
        }
        Some(text)
    }

    fn check(&self, text: &str) -> Report {
        let bytes = self
            .encode
            .map_or_else(|| text.into(), |encode| encode(text));
        check(&Checker::new().threads(1), Origin::Bytes(&bytes))
    }
}

#[test]
fn no_clean_corpus_warns_and_no_damaged_one_passes_in_silence() {
    let mut failures = Vec::new();
    for (seed, (order, count)) in [
        (9, 2),
        (9, 3),
        (9, 4),
        (9, 12),
        (9, 30),
        (4, 5),
        (6, 3),
        (16, 3),
    ]
    .into_iter()
    .enumerate()
    {
        let (random, shape) = (
            &mut Random::new(seed as u64, 0),
            Shape::new(Kind::Sudoku, order).unwrap(),
        );
        for writer in Writer::all(order) {
            let pairs: Vec<_> = (0..count)
                .map(|_| planted(shape, random, false).0)
                .collect();
            let text = writer.write(&pairs, None, random).unwrap();
            let report = writer.check(&text);
            let is_read = report.passed()
                && report.warnings().is_empty()
                && report.totals().records == count as u64;
            // A few one-hot grids of order 4 may make sense with their channels first or last.
            let is_ambiguous = order == 4 && report.to_string().contains("too few grids to tell");
            if !is_read && !is_ambiguous {
                failures.push(format!("clean {}:\n{text:.600}\n{report}", writer.name));
            }
            for damage in DAMAGES {
                let place = [0, 0, count - 1, random.below(count)][random.below(4)];
                let Some(text) = writer.write(&pairs, Some((damage, place)), random) else {
                    continue;
                };
                let report = writer.check(&text);
                // JSON needs no line ends.
                let is_whole = matches!(damage, Damage::LostLineEnd)
                    && report.totals().records == count as u64;
                if report.passed() && report.warnings().is_empty() && !is_whole {
                    failures.push(format!(
                        "{damage:?} at {place} in {}:\n{text:.600}\n{report}",
                        writer.name
                    ));
                }
            }
        }
    }
    assert!(
        failures.is_empty(),
        "{} failures\n{}",
        failures.len(),
        failures.join("\n")
    );
}
