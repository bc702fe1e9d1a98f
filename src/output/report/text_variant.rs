//! Draws a variant's grid for a terminal.
//!
//! ```text
//! ┏7━━━━━━┳9━━┯━━━┓     heavy lines around regions, and light ones around cages
//! ┃ 3   . ┃(.)│ . ┃     a cage's sum above its first cell
//! ┠───┬5──┨   │   ┃     a cell of an extra unit in parentheses
//! ```

use super::Style;
use super::terminal::Ink;
use crate::finding::Figures;

/// By the weights of the lines that meet, as the digits up, down, left and right of a number in
/// base 3: none, light, heavy.
const JOINTS: &str =
    " ╶╺╴─╼╸╾━╷┌┍┐┬┮┑┭┯╻┎┏┒┰┲┓┱┳╵└┕┘┴┶┙┵┷│├┝┤┼┾┥┽┿╽┟┢┧╁╆┪╅╈╹┖┗┚┸┺┛┹┻╿┞┡┦╀╄┩╃╇┃┠┣┨╂╊┫╉╋";

/// The width and the lines. `paint` gets a cell and the marks for its sides, and takes `inner` columns.
pub(super) fn draw(
    figures: &Figures,
    order: usize,
    inner: usize,
    paint: impl Fn(usize, [char; 2]) -> String,
    style: Style,
) -> (usize, Vec<String>) {
    let (joints, heavy) = (
        Vec::from_iter(JOINTS.chars()),
        if figures.has_cages() { 2 } else { 1 },
    );
    let joint = |arms: [usize; 4]| joints[arms.iter().fold(0, |number, arm| 3 * number + arm)];
    let between = |first: [usize; 2], second: [usize; 2]| match [first, second]
        .map(|[row, column]| figures.at(row, column))
    {
        [None, None] => 0,
        [Some(first), Some(second)] if first.region == second.region => {
            usize::from(first.cage != second.cage)
        }
        _ => heavy,
    };
    let above = |row: usize, column: usize| between([row.wrapping_sub(1), column], [row, column]);
    let before = |row: usize, column: usize| between([row, column.wrapping_sub(1)], [row, column]);
    let faint = |text: String| style.paint(Ink::FAINT, text).to_string();
    let mut lines = Vec::new();
    for row in 0..=order {
        let (mut rule, mut cells) = (String::new(), String::new());
        for column in 0..=order {
            let (down, right) = (before(row, column), above(row, column));
            rule.push(joint([
                before(row.wrapping_sub(1), column),
                down,
                above(row, column.wrapping_sub(1)),
                right,
            ]));
            cells += &faint(joint([down, down, 0, 0]).into());
            let figure = figures.at(row, column);
            let sum = figure
                .and_then(|figure| figure.sum)
                .map(|sum| sum.to_string())
                .unwrap_or_default();
            let line = std::iter::repeat(joint([0, 0, right, right]));
            rule.extend(
                sum.chars()
                    .chain(line)
                    .take(if column < order { inner } else { 0 }),
            );
            if let Some(figure) = figure {
                cells += &paint(
                    row * order + column,
                    if figure.unit > 0 {
                        ['(', ')']
                    } else {
                        [' '; 2]
                    },
                );
            }
        }
        lines.push(faint(rule));
        lines.extend((row < order).then_some(cells));
    }
    (order * (inner + 1) + 1, lines)
}
