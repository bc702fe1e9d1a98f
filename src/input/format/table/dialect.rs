//! Finds the separator, and whether the lines are a table at all.

use super::fields::filled_width;
use super::rows::{Row, declared_delimiter, has_known_name, is_cell_row, is_data, rows};
use crate::input::delimiter::Delimiter;
use crate::input::format::sample::Sample;
use crate::input::limits::MAX_TITLES;
use crate::input::notation::{Style, Wrapped};
use crate::input::schema::{MIN_CELLS, commonest};
use crate::input::text::trim;
use crate::input::variant::{Names, is_region_map};

/// The rows by which each separator is tried.
const TRIAL_ROWS: usize = 48;

/// Half of a 9×9 grid. Shorter runs of digits are ids.
const MIN_DAMAGED_CELLS: usize = 40;

/// What a spreadsheet leaves of a grid: `4.3E+80`.
const MIN_GRID_BYTES: usize = 7;

/// What a first look at the lines shows.
pub(crate) struct Dialect {
    pub(super) delimiter: Delimiter,
    pub(super) has_cell_columns: bool,
    pub has_grids: bool,
    pub has_header: bool,
    /// Otherwise the lines start with their one grid, and the rest is a remark.
    pub is_table: bool,
}

impl Dialect {
    pub(in crate::input::format) fn find(sample: &Sample<'_>) -> Dialect {
        let declared = sample
            .lines
            .first()
            .and_then(|line| declared_delimiter(trim(line)));
        let wants_columns = sample.options.named_columns().next().is_some();
        // Their colons separate nothing.
        let is_wrapped = |line: &&[u8]| {
            let is_whole = |grid: Wrapped<'_>| {
                grid.cells.len() >= MIN_CELLS
                    && (!grid.variant.flags.is_empty()
                        || line.starts_with(b":")
                        || !line.iter().any(|byte| b",;\t".contains(byte)))
            };
            Wrapped::read(trim(line)).is_some_and(is_whole)
        };
        let are_wrapped = !wants_columns
            && sample
                .lines
                .iter()
                .take(TRIAL_ROWS)
                .filter(|line| is_wrapped(line))
                .count()
                * 3
                >= sample.lines.len().clamp(1, TRIAL_ROWS);
        let trials = declared.map_or(Delimiter::ALL.to_vec(), |delimiter| vec![delimiter]);
        let is_used = |delimiter: &Delimiter| {
            delimiter.0 == b','
                || declared.is_some()
                || sample
                    .lines
                    .iter()
                    .take(TRIAL_ROWS)
                    .any(|line| line.contains(&delimiter.0))
        };
        let trials = trials
            .into_iter()
            .filter(|delimiter| !are_wrapped && is_used(delimiter))
            .map(|delimiter| try_delimiter(sample, delimiter, declared.is_some() || wants_columns));
        let best = trials
            .rev()
            .max_by_key(|(score, _)| *score)
            .map(|(_, dialect)| dialect);
        best.unwrap_or(Dialect {
            delimiter: Delimiter(b','),
            has_cell_columns: false,
            has_grids: false,
            has_header: false,
            is_table: false,
        })
    }
}

/// The dialect under this separator, with its score. `is_declared` says that the file or the
/// options call it a table.
fn try_delimiter(
    sample: &Sample<'_>,
    delimiter: Delimiter,
    is_declared: bool,
) -> ((usize, bool), Dialect) {
    let (rows, options) = (rows(sample, delimiter, TRIAL_ROWS), sample.options);
    // A third of the rows is enough, since a small table may be mostly its title and header.
    if delimiter.0 != b' '
        && rows
            .iter()
            .filter(|row| is_cell_row(sample, &row.fields))
            .count()
            * 3
            > rows.len()
    {
        return (
            (usize::MAX - 1, true),
            Dialect {
                delimiter,
                has_cell_columns: true,
                has_grids: true,
                has_header: false,
                is_table: true,
            },
        );
    }
    // Two points for a grid and one for a damaged one, by column.
    let (mut first, mut others, mut with_others, mut with_any) = (0, 0, 0, 0);
    for row in &rows {
        let starts_plain = || {
            sample
                .sketcher
                .sketch(row.fields[0])
                .order()
                .is_some_and(|order| order >= 4)
        };
        let points = |field: &&[u8]| match sample.sketcher.sketch(field) {
            // A link after a grid is a remark.
            sketch
                if sketch.style == Style::Wrapped && *field != row.fields[0] && starts_plain() =>
            {
                0
            }
            sketch
                if sketch
                    .order()
                    .is_some_and(|order| order >= sample.sketcher.min_order.max(3)) =>
            {
                2
            }
            sketch => usize::from(
                sketch.is_number || (sketch.is_grid_like() && sketch.cells >= MIN_DAMAGED_CELLS),
            ),
        };
        let (own, later) = (
            points(&row.fields[0]),
            row.fields[1..]
                .iter()
                .filter(|field| field.len() >= MIN_GRID_BYTES)
                .map(points)
                .sum::<usize>(),
        );
        (first, others) = (first + own, others + later);
        (with_others, with_any) = (
            with_others + usize::from(later > 0),
            with_any + usize::from(own + later > 0),
        );
    }
    let width = commonest(rows.iter().map(|row| filled_width(&row.fields))).unwrap_or(0);
    let is_sole_name = |row: &Row<'_>| {
        (options.extractor.is_some() || rows.get(1).is_some_and(|next| next.raw.starts_with(b"\"")))
            && delimiter.0 == b','
            && row.offset == 0
            && !row.raw.contains(&b'\t')
    };
    let is_header = |row: &Row<'_>| {
        (filled_width(&row.fields) > 1 || is_sole_name(row))
            && has_known_name(sample, row)
            && (delimiter.0 != b' ' || (row.fields.len() == width && rows.len() > 1))
    };
    let has_header = rows
        .iter()
        .take(MAX_TITLES + 1)
        .take_while(|row| !is_data(sample, row))
        .any(|row| {
            is_header(row) && filled_width(&row.fields).abs_diff(width) <= (width / 2).max(1)
        });
    let is_quoted = rows
        .iter()
        .filter(|row| {
            trim(row.raw).starts_with(b"\"")
                || row.raw.windows(2).any(|pair| pair == [delimiter.0, b'"'])
        })
        .count()
        * 2
        > rows.len();
    // `clues|regions|flag`, where most rows may have no regions.
    let has_rules = |row: &Row<'_>| match row.fields[..] {
        [_, [], name] if delimiter.0 == b'|' => {
            name.len() > 1 && Names::read(name, false).are_variants()
        }
        [_, regions, ..] => is_region_map(regions),
        _ => false,
    };
    let is_table = rows.iter().any(has_rules)
        || has_header
        || is_declared
        || with_others * 2 > with_any
        || (is_quoted && with_any > 0);
    // Within prose or a list of answers, any separator cuts off a grid here and there. Only the header tells the right one.
    let has_prose = options.extractor.is_some()
        || (options.purpose.is_for_score() && options.answer_column().is_some());
    let score = match delimiter.0 {
        // Between tabs a list needs no quotes, and its commas would pass for a column a cell.
        b'\t' if has_header && with_any > 0 && !has_prose => usize::MAX,
        _ if has_prose && has_header => usize::MAX / 2 + first + others,
        _ => first + others,
    };
    (
        (score, has_header),
        Dialect {
            delimiter,
            has_cell_columns: false,
            has_grids: with_any > 0,
            has_header,
            is_table,
        },
    )
}
