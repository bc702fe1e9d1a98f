use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::{GenerateMode, Generator};

/// The cells, or why there are none. `bare` is a value that is left to the usual reading.
fn extracted(text: &str, role: TextRole, order: Option<usize>) -> String {
    let (extractor, arena) = (Extractor::new(&GridOptions::default(), None), Bump::new());
    match extractor.apply(Value::Text(text.as_bytes()), role, order, &arena) {
        Ok(Value::List(cells)) => String::from_utf8_lossy(cells).into_owned(),
        Ok(_) => "bare".to_owned(),
        Err(Defect::NoGrid(cause)) => cause.to_owned(),
        Err(defect) => defect.code().to_string(),
    }
}

type Rows = Vec<Vec<String>>;

/// A row from its number and its cells.
type RowStyle = fn(usize, &[String]) -> String;

fn each(cells: &[String], style: impl Fn(usize, &str) -> String, between: &str) -> String {
    let cells = cells.iter().enumerate().map(|(at, cell)| style(at, cell));
    cells.collect::<Vec<_>>().join(between)
}

fn boxed(cells: &[String], within: &str, between: &str) -> String {
    let boxes = cells
        .chunks(cells.len().isqrt())
        .map(|part| part.join(within));
    boxes.collect::<Vec<_>>().join(between)
}

/// What stands before the rows, a row, what stands between two, and what stands after. `#` is the
/// numbers of the columns.
const STYLES: &[(&str, RowStyle, &str, &str)] = &[
    ("", |_, row| row.join(" "), "\n", ""),
    ("", |_, row| row.join(" "), " ", ""),
    ("", |_, row| row.join(" "), "  \r\n", ""),
    ("", |_, row| row.join(" "), "\n\n", ""),
    ("", |_, row| row.join(" "), "\\n", ""),
    ("", |_, row| row.join(" "), "; ", ""),
    ("", |_, row| row.join(" "), " / ", ""),
    ("", |_, row| row.join(","), ",\n", ""),
    ("", |_, row| row.join("\t"), "\n", ""),
    ("", |_, row| row.join(", "), ", ", ""),
    ("```text\n", |_, row| boxed(row, " ", " | "), "\n", "\n```"),
    (
        "+---+---+\n",
        |_, row| format!("| {} |", boxed(row, " ", " | ")),
        "\n+---+---+\n",
        "\n+---+---+",
    ),
    (
        "╔═══╤═══╗\n",
        |_, row| format!("║ {} ║", row.join(" │ ")),
        "\n╟───┼───╢\n",
        "\n╚═══╧═══╝",
    ),
    ("[", |_, row| format!("[{}]", row.join(", ")), ", ", "]"),
    ("[", |_, row| format!("[{}]", row.join(" ")), "\n ", "]"),
    ("(", |_, row| format!("({})", row.join(",")), ",\n", ")"),
    ("{", |_, row| format!("{{{}}}", row.join(", ")), ", ", "}"),
    (
        "[\n",
        |_, row| format!("  [\"{}\"]", row.join("\", \"")),
        ",\n",
        "\n]",
    ),
    (
        "{\"grid\": {",
        |at, row| format!("\"row_{at}\": [{}]", row.join(", ")),
        ", ",
        "}}",
    ),
    (
        "",
        |at, row| format!("Row {at}: [{}]", row.join(", ")),
        "\n",
        "",
    ),
    (
        "",
        |at, row| format!("Row {at}: {}", row.join(" ")),
        ", ",
        "",
    ),
    (
        "",
        |at, row| format!("- **Row {at}:** {}", row.join(" ")),
        "\n",
        "",
    ),
    ("", |at, row| format!("R{at} | {}", row.join(" ")), "\n", ""),
    ("", |at, row| format!("{at}: {}", row.join(" ")), "\n", ""),
    ("", |at, row| format!("{at}. {}", row.join(" ")), "\n", ""),
    ("", |_, row| format!("- {}", row.join(", ")), "\n", ""),
    ("", |_, row| format!("> `{}`", row.join(" ")), "\n", ""),
    (
        "| # |\n|:-:|---|\n",
        |_, row| format!("| {} |", row.join(" | ")),
        "\n",
        "",
    ),
    (
        "|   | # |\n|---|---|\n",
        |at, row| format!("| **{at}** | {} |", row.join(" | ")),
        "\n",
        "",
    ),
    (
        "| Row | # |\n|---|---|\n",
        |at, row| format!("| Row {at} | {} |", row.join(" | ")),
        "\n",
        "",
    ),
    (
        "$$\\begin{array}{|ccc|ccc|}\n\\hline\n",
        |_, row| {
            each(
                row,
                |at, cell| {
                    if at % 3 == 0 {
                        format!("\\textbf{{{cell}}}")
                    } else {
                        cell.into()
                    }
                },
                " & ",
            )
        },
        " \\\\ \\hline\n",
        "\n\\end{array}$$",
    ),
    (
        "\\begin{bmatrix}",
        |_, row| each(row, |_, cell| format!("\\color{{red}}{{{cell}}}"), "&"),
        "\\\\",
        "\\end{bmatrix}",
    ),
    (
        "<table>",
        |_, row| format!("<tr><td>{}</td></tr>", row.join("</td><td>")),
        "",
        "</table>",
    ),
];

/// For grids without blanks, whose marks these could be taken for.
const FULL_STYLES: &[(&str, RowStyle, &str, &str)] = &[
    ("", |_, row| format!("**{}**", row.join(" ")), "\n", ""),
    (
        "",
        |_, row| {
            each(
                row,
                |at, cell| {
                    if at % 2 == 0 {
                        format!("**{cell}**")
                    } else {
                        format!("_{cell}_")
                    }
                },
                " | ",
            )
        },
        "\n",
        "",
    ),
    (
        "",
        |_, row| {
            each(
                row,
                |at, cell| {
                    if at == 1 {
                        format!("({cell})")
                    } else {
                        cell.into()
                    }
                },
                " ",
            )
        },
        "\n",
        ".",
    ),
    (
        "array([",
        |_, row| format!("[{}.]", row.join("., ")),
        ",\n",
        "])",
    ),
    ("[", |_, row| format!("[{}.0]", row.join(".0, ")), ", ", "]"),
    (
        "[\n",
        |_, row| format!(" [\n  {}\n ]", row.join(",\n  ")),
        ",\n",
        "\n]",
    ),
];

/// For symbols of one character.
const DENSE_STYLES: &[(&str, RowStyle, &str, &str)] = &[
    ("", |_, row| row.concat(), "", ""),
    ("", |_, row| row.concat(), "\n", ""),
    ("", |_, row| row.concat(), "/", ""),
    ("", |_, row| boxed(row, "", "|"), "\n---+---\n", ""),
    ("[\"", |_, row| row.concat(), "\", \"", "\"]"),
];

const BLANKS: &[&str] = &[".", "0", "_", "*", "?", "x", "X", "-", "·", "□"];

/// What stands before the grid that counts and after it, and whether that is an answer tag.
const WRAPPERS: &[(&str, &str, bool)] = &[
    ("So:\n", "", false),
    ("The 9x9 solution is ", "\nDone, in 3 steps.", false),
    ("**Answer 2:** ", "<|endoftext|>", false),
    (
        "Put it in <answer> tags, they say.\n\n",
        "\n\n9 rows are complete.</s>",
        false,
    ),
    ("<answer>", "</answer>", true),
    ("<ANSWER>\n", "\n</ANSWER><|im_end|>", true),
    ("[answer]\nThe grid is:\n", "\n[/answer]", true),
    ("\\[ \\boxed{", "} \\]", true),
    ("<answer>\\boxed{", "}</answer>", true),
];

#[derive(Debug)]
struct Example {
    order: usize,
    solution: Rows,
    puzzle: Rows,
}

fn example(order: usize, seed: u64, blank: &str) -> Example {
    let generator = Generator::new(Shape::new(crate::Kind::Sudoku, order).unwrap(), seed);
    let grid = generator
        .mode(GenerateMode::Grid)
        .threads(1)
        .records(1, |_| std::ops::ControlFlow::Continue(()))
        .unwrap()
        .remove(0);
    let rows = |is_blank: fn(u64) -> bool| {
        let cells = (seed..).zip(grid.puzzle().cells());
        let cells = cells.map(|(at, cell)| {
            if is_blank(at) {
                blank.to_owned()
            } else {
                cell.to_string()
            }
        });
        Vec::from_iter(cells)
            .chunks(order)
            .map(<[_]>::to_vec)
            .collect()
    };
    Example {
        order,
        solution: rows(|_| false),
        puzzle: rows(|at| at * at % 7 < 2),
    }
}

fn written(rows: &Rows, style: usize) -> String {
    let order = rows[0].len();
    let is_full = rows
        .concat()
        .iter()
        .all(|cell| cell.parse::<u8>().is_ok_and(|it| it > 0));
    let dense = DENSE_STYLES.iter().filter(|_| order <= 9);
    let styles: Vec<_> = (STYLES
        .iter()
        .chain(FULL_STYLES.iter().filter(|_| is_full))
        .chain(dense))
    .collect();
    let (before, row, between, after) = styles[style % styles.len()];
    let rows: Vec<_> = (1..).zip(rows).map(|(at, cells)| row(at, cells)).collect();
    let numbers = Vec::from_iter((1..=order).map(|column| column.to_string())).join(" | ");
    [&before.replace('#', &numbers), &rows.join(between), *after].concat()
}

fn cells(rows: &Rows) -> String {
    let cell = |_, cell: &str| {
        if cell.parse::<u8>().is_ok() {
            cell.to_owned()
        } else {
            ".".to_owned()
        }
    };
    each(&rows.concat(), cell, if rows.len() > 9 { " " } else { "" })
}

/// The same grid with two rows exchanged.
fn other(rows: &Rows) -> Rows {
    let mut rows = rows.clone();
    rows.swap(0, 2);
    rows
}

fn examples() -> impl Strategy<Value = Example> {
    let orders = prop::sample::select(&[4, 6, 9, 9, 9, 16][..]);
    (orders, 0..1000_u64, prop::sample::select(BLANKS))
        .prop_map(|(order, seed, blank)| example(order, seed, blank))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::with_cases(1500) })]

    #[test]
    fn the_grid_that_counts_is_found_among_decoys(
        Example { order, solution, puzzle } in examples(),
        [style, decoy, echo] in [0..100_usize, 0..100, 0..100],
        (before, after, is_tag) in prop::sample::select(WRAPPERS),
        is_right in any::<bool>(),
    ) {
        let (meant, decoy) = match is_right {
            true => (solution.clone(), written(&other(&solution), decoy)),
            false => (other(&solution), written(&solution, decoy)),
        };
        let later = if is_tag { format!("\nOr else:\n{decoy}") } else { String::new() };
        let (echo, grid) = (written(&puzzle, echo), written(&meant, style));
        let text = format!("<think>Given\n{echo}\nI try\n{decoy}\n</think>\n{before}{grid}{after}{later}");
        prop_assert_eq!(extracted(&text, TextRole::Reply, Some(order)), cells(&meant), "{}", text);
    }

    #[test]
    fn a_prompt_has_its_last_grid_with_a_blank(
        Example { order, solution, puzzle } in examples(),
        [style, decoy] in [0..100_usize, 0..100],
    ) {
        let (example, solved) = (written(&other(&puzzle), decoy), written(&other(&solution), decoy));
        let text = format!(
            "Fill the {order}x{order} grid with 1-{order}. Example:\n{example}\nbecomes\n{solved}\nNow solve this, \
             with 0 or . for a blank:\n{}\nReply as in\n{solved}",
            written(&puzzle, style)
        );
        prop_assert_eq!(extracted(&text, TextRole::Prompt, Some(order)), cells(&puzzle), "{}", text);
        prop_assert_eq!(extracted(&text, TextRole::Prompt, None), cells(&puzzle), "{}", text);
    }

    #[test]
    fn extra_digits_and_second_guesses_are_no_grid(
        Example { order, solution, puzzle } in examples(),
        [style, place, digit] in [0..100_usize, 0..1000, 1..5],
        (before, after, is_tag) in prop::sample::select(WRAPPERS),
        gap in prop::sample::select(&["\n", "\n\n", " ", "\nor\n"][..]),
    ) {
        let (mut longer, mut taller) = (solution.clone(), solution.clone());
        longer[1 + place % (order - 1)].insert(place % (order + 1), digit.to_string());
        taller.push(solution[place % order].clone());
        let grid = written(&solution, style);
        let mut tricks = vec![written(&longer, style)];
        // A first row that counts up may head the columns.
        tricks.extend((!solution[0].is_sorted()).then(|| written(&taller, style)));
        if is_tag {
            for second in [written(&other(&solution), style), written(&puzzle, 0), grid.clone()] {
                tricks.extend([[&*grid, gap, &second].concat(), [&*second, gap, &grid].concat()]);
            }
        }
        for trick in tricks {
            let text = [before, &trick, after].concat();
            prop_assert_ne!(extracted(&text, TextRole::Reply, Some(order)), cells(&solution), "{}", text);
        }
    }
}

const RIGHT: &str = "1234341221434321";
const WRONG: &str = "2143432112343412";
const PUZZLE: &str = "1...34..2.4....1";

#[test]
fn which_part_of_a_reply_counts() {
    let several = "several grids, or extra cells, in its answer tag";
    for (text, expected) in [
        ("<answer>W</answer> no: <answer>R</answer>", RIGHT),
        ("<answer>W</answer> no: <answer>R", RIGHT),
        ("<answer>R</answer> is in <answer> tags", RIGHT),
        ("<answer>W</answer> so \\boxed{\\text{R}}", RIGHT),
        ("\\boxed{W} so [answer]R[/answer]", RIGHT),
        (
            "R <answer>I cannot solve it.</answer>",
            "no grid in its answer tag",
        ),
        ("R <answer>I cannot solve it", "no grid in its answer tag"),
        ("R <answer></answer>", "bare"),
        (
            "<answer>\\boxed{W} \\boxed{R}</answer>",
            "no whole grid in its answer tag",
        ),
        ("<answer>R\n\n4</answer>", several),
        ("<answer>R, or end in 1 2 3 4</answer>", several),
        ("<answer>R1</answer>", "no whole grid in its answer tag"),
        ("\\boxed{W or \\boxed{R}}", several),
        ("\\boxed{W <answer>R</answer>}", several),
        ("<answer>W or \\boxed{R</answer>", several),
        ("<answer>W <answer>R</answer></answer>", several),
        ("<answer>aW or R</answer>", several),
        ("Between <answer> and </answer>, then: R", RIGHT),
        ("• 1 2 3 4 ✓\n• 3 4 1 2 ✓\n• 2 1 4 3 ✓\n• 4 3 2 1 ✓", RIGHT),
        ("r1 -> 1234\nr2 → 3412\n第3行：2143\n<row>4321</row>", RIGHT),
        (
            "[1,2,3,4],  # row 1\n[3,4,1,2],  # row 2\n[2,1,4,3],\n[4,3,2,1]",
            RIGHT,
        ),
        (
            "1&2&3&4 \\\\[2pt] 3&4&1&2 \\\\[1ex] 2&1&4&3 \\\\ 4&3&2&1",
            RIGHT,
        ),
        (
            "<table border=\"1\"><td style=\"width:20px\">1</td> 2 3 4<br />3412<br>2143<br>4321",
            RIGHT,
        ),
        (
            "|1|2|3|4|\n|3|4|1|2|\n| | | | |\n|2|1|4|3|\n|4|3|2|1|",
            RIGHT,
        ),
        ("W\nR", RIGHT),
        ("It is R.", RIGHT),
        ("It is **R**. I checked all 4 rows.", RIGHT),
        ("It is R (16 cells)", RIGHT),
        ("It is R, from P", PUZZLE),
        ("It is R 1", "no whole grid"),
        ("It is Rabc", "no whole grid"),
        (
            "It is R. Check:\nColumn 1: 1 3 2 4\nColumn 2: 2 4 1 3\nColumn 3: 3 1 4 2\nColumn 4: 4 2 3 1",
            RIGHT,
        ),
        (
            "It is R. See\nRow 2: 2 1 4 3\nRow 1: 4 3 2 1\nRow 3: 1 2 3 4\nRow 4: 3 4 1 2",
            RIGHT,
        ),
        ("R is wrong, so 1234341221434325", "1234341221434325"),
        ("A 1 2 3 4\nB 3 4 1 2\nC 2 1 4 3\nD 4 3 2 1", RIGHT),
        ("答案是R。", RIGHT),
    ] {
        let text = text
            .replace("Row", "row")
            .replace('R', RIGHT)
            .replace('W', WRONG)
            .replace('P', PUZZLE);
        assert_eq!(
            extracted(&text, TextRole::Reply, Some(4)),
            expected,
            "{text}"
        );
    }
}

#[test]
fn which_grid_of_a_prompt_counts() {
    for (text, expected) in [
        ("Solve this one: 1...34..2.4....1.", PUZZLE),
        ("Solve this one: 1...34..2.4.....", "1...34..2.4....."),
        ("Solve this one: 1...34..2.4......", "1...34..2.4....."),
        ("Use 1, 2, 3, 4\n1...\n34..\n2.4.\n...1", PUZZLE),
        (
            "Use the digits 1-4.\n1---\n34--\n----\n---1",
            "1...34.........1",
        ),
        ("Solve 1...34..2.4....1 as ____ ____ ____ ____", PUZZLE),
        (
            "Solve [[1, None, null, -1], [3, 4, \"\", \"\"], [2,,4,], [,,,1]]",
            PUZZLE,
        ),
        (
            "Solve\n| | | | |\n|-|-|-|-|\n| **1** | | | |\n| 3 | 4 | | |\n| 2 | | 4 | |\n| | | | 1 |",
            PUZZLE,
        ),
        (
            "Solve 1 & \\cdot & \\_ & \\\\ 3 & 4 & & \\\\ 2 & & 4 & \\\\ & & & 1",
            PUZZLE,
        ),
        (
            "As in 2..1.3...4..1..2, solve\n1...\n34..\n2.4.",
            "a last grid with too many or too few cells",
        ),
        (
            "So 2..1.3...4..1..2 gives 2143432112343412. Solve 1...34..2.4....1 as [[1,2,3,...],[4,3,2,...],...]",
            PUZZLE,
        ),
        (
            "So 1...34..2.4....1 gives 1234341221434321. Solve r1c1=2, r2c3=4, r4c4=1",
            "a solved example, and then no whole grid",
        ),
        (
            "Solve\n│ 1 _ │ _ _ │\n│ _ _ │ _ _ │\n│ 2 _ │ 4 _ │\n│ _ _ │ _ 1 │",
            "1.......2.4....1",
        ),
        (
            "Solve\n|1|2|3|4|\n|-|-|-|-|\n|1| | | |\n| | | | |\n|2| |4| |\n| | | |1|",
            "1.......2.4....1",
        ),
        ("Solve the usual puzzle.", "no whole grid with a blank"),
        (
            "<|im_start|>user\n1...34..2.4....1<|im_start|>assistant\nSo 12..34..2.4....1",
            PUZZLE,
        ),
        (
            r#"[{"role": "user", "content": "2..1.3...4..1..2"}, {"content": [{"text": "1...\n34..\n2.4.\n...1"}], "role": "user"}, {"role": "assistant", "content": "12..34..2.4....1"}]"#,
            PUZZLE,
        ),
        (
            "[{'from': 'human', 'value': 'It\\'s 1...34..2.4....1'}]",
            PUZZLE,
        ),
        (
            r#"[{"role": "user", "content": "1...34..2.4....1"}, {"role": "user", "content": "Do it again."}]"#,
            "no whole grid with a blank",
        ),
    ] {
        assert_eq!(
            extracted(text, TextRole::Prompt, Some(4)),
            expected,
            "{text}"
        );
    }
}

#[test]
fn words_and_heads_are_no_cells_where_letters_are_symbols() {
    let rows = example(16, 1, ".").solution;
    let letter = |_, cell: &str| {
        char::from_digit(cell.parse().unwrap(), 17)
            .unwrap()
            .to_ascii_uppercase()
            .to_string()
    };
    let table = Vec::from_iter(rows.iter().map(|row| each(row, letter, " | "))).join("\n");
    let heads = [
        (1..=16).map(|column| format!("C{column}")).collect(),
        ('A'..='P').map(String::from).collect::<Vec<_>>(),
    ];
    for (head, end) in heads.iter().zip(["Done", "Check: ok"]) {
        let text = format!("It is so:\n{}\n---|---\n{table}\n{end}", head.join(" | "));
        assert_eq!(
            extracted(&text, TextRole::Reply, Some(16)),
            each(&rows.concat(), letter, ""),
            "{text}"
        );
    }
}

#[test]
fn a_window_never_cuts_a_grid_from_a_longer_run() {
    let rows = "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n";
    for length in 0..FIRST_WINDOW + 8 {
        let text = format!("So it is:\n2 1 4 3\n{rows}{}", "z".repeat(length));
        assert_eq!(
            extracted(&text, TextRole::Reply, Some(4)),
            "no whole grid",
            "{length}"
        );
    }
}
