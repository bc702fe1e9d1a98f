//! The text forms that a corpus can take.

use std::io::Write;

/// One character a cell. The puzzle may be damaged.
pub struct Pair {
    pub order: usize,
    pub puzzle: String,
    pub solution: String,
}

pub struct Form {
    pub name: &'static str,
    pub format: &'static str,
    /// `{cells}` stands for a column name for each cell.
    header: &'static str,
    pub record: fn(&Pair, usize) -> String,
    pub between: &'static str,
    pub end: &'static str,
    /// The lines of a record's text that come before its grid.
    pub title_lines: u64,
    pub has_solutions: bool,
}

impl Form {
    const fn new(
        name: &'static str,
        format: &'static str,
        header: &'static str,
        record: fn(&Pair, usize) -> String,
    ) -> Self {
        Self {
            name,
            format,
            header,
            record,
            between: "\n",
            end: "\n",
            title_lines: 0,
            has_solutions: true,
        }
    }

    const fn alone(self) -> Self {
        Self {
            has_solutions: false,
            ..self
        }
    }

    pub fn start(&self, order: usize) -> String {
        self.header.replace(
            "{cells}",
            &(0..order * order)
                .map(|index| format!("c{index}"))
                .collect::<Vec<_>>()
                .join(","),
        )
    }
}

pub fn cells(text: &str, separator: &str) -> String {
    text.chars()
        .map(String::from)
        .collect::<Vec<_>>()
        .join(separator)
}

fn rows(text: &str, order: usize, row: impl Fn(&str) -> String, separator: &str) -> String {
    text.as_bytes()
        .chunks(order)
        .map(|bytes| row(str::from_utf8(bytes).unwrap()))
        .collect::<Vec<_>>()
        .join(separator)
}

/// Numbers with 0 for a blank, and 99 for what is no symbol.
pub fn numbers(text: &str, separator: &str) -> String {
    let number = |mark: char| {
        if mark == 'z' {
            99
        } else {
            mark.to_digit(36).unwrap_or(0)
        }
    };
    text.chars()
        .map(|mark| number(mark).to_string())
        .collect::<Vec<_>>()
        .join(separator)
}

fn nested(text: &str, order: usize) -> String {
    format!(
        "[{}]",
        rows(text, order, |row| format!("[{}]", numbers(row, ", ")), ", ")
    )
}

fn framed(pair: &Pair) -> String {
    let rule = "═".repeat(2 * pair.order + 1);
    format!(
        "╔{rule}╗\n{}\n╚{rule}╝",
        rows(
            &pair.puzzle,
            pair.order,
            |row| format!("║ {} ║", cells(row, " ")),
            "\n"
        )
    )
}

fn object(pair: &Pair) -> String {
    format!(
        r#"{{"puzzle": "{}", "solution": "{}"}}"#,
        pair.puzzle, pair.solution
    )
}

fn cell_objects(pair: &Pair) -> String {
    let cell = |mark: char| match &*numbers(&mark.to_string(), "") {
        "0" => "{}".to_owned(),
        value => format!(r#"{{"value": {value}, "given": true}}"#),
    };
    let row = |row: &str| format!("[{}]", row.chars().map(cell).collect::<Vec<_>>().join(", "));
    format!(
        r#"{{"board": [{}], "solution": "{}"}}"#,
        rows(&pair.puzzle, pair.order, row, ", "),
        numbers(&pair.solution, " ")
    )
}

fn game_id(pair: &Pair) -> String {
    let height = (1..=pair.order.isqrt())
        .rfind(|&height| pair.order.is_multiple_of(height))
        .unwrap();
    let cells = numbers(&pair.puzzle, "_");
    let cells: Vec<_> = cells
        .split('_')
        .map(|cell| if cell == "0" { "a" } else { cell })
        .collect();
    let cells = cells
        .join("_")
        .replace("_a", "a")
        .replace("a_", "a")
        .replace("aaa", "c");
    format!("{height}x{}:{cells}", pair.order / height)
}

const fn bank(
    name: &'static str,
    header: &'static str,
    end: &'static str,
    record: fn(&Pair, usize) -> String,
) -> Form {
    Form {
        between: ",\n",
        end,
        ..Form::new(name, "json", header, record)
    }
}

pub const FORMS: &[Form] = &[
    bank(
        "keyed by id",
        "{\"version\": 2,\n",
        "\n}\n",
        |pair, index| format!("  \"p{index}\": {}", object(pair)),
    ),
    bank("grids by id", "{\"easy\": {\n", "}}", |pair, index| {
        format!("\"{index}\": \"{}\"", pair.puzzle)
    })
    .alone(),
    bank("keyed by level", "{\n", "\n}", |pair, index| {
        format!("\"level{index}\": [{}]", object(pair))
    }),
    bank("packs", "[\n", "]", |pair, index| {
        format!(r#"{{"pack": {index}, "puzzles": ["{}"]}}"#, pair.puzzle)
    })
    .alone(),
    bank("daily", "[\n", "]", |pair, index| {
        format!(
            r#"{{"day": {index}, "easy": "{}", "easySolution": "{}"}}"#,
            pair.puzzle, pair.solution
        )
    }),
    bank("cell objects", "[\n", "]", |pair, _| cell_objects(pair)),
    Form::new("packs in lines", "jsonl", "", |pair, index| {
        format!(r#"{{"pack": {index}, "games": [{}]}}"#, object(pair))
    }),
    Form::new("json in strings", "jsonl", "", |pair, index| {
        format!(r#"{{"id": {index}, "game": {:?}}}"#, object(pair))
    }),
    Form::new("backslashes", "jsonl", "", |pair, _| {
        format!(
            r#"{{"puzzle": "{}"}}"#,
            rows(&pair.puzzle, pair.order, str::to_owned, r"\\")
        )
    })
    .alone(),
    Form::new("size in field", "jsonl", "", |pair, _| {
        let rows = rows(&pair.puzzle, pair.order, |row| numbers(row, " "), "\\n");
        format!(r#"{{"problem": "{0} {0}\n{rows}"}}"#, pair.order)
    })
    .alone(),
    Form::new("links", "lines", "", |pair, index| {
        format!("https://example.org/2024/play?bd={}&n={index}", pair.puzzle)
    })
    .alone(),
    Form::new("game ids", "lines", "", |pair, _| game_id(pair)).alone(),
    Form::new("library", "lines", "", |pair, _| {
        format!(":0100:x:{}:512 623:714::", pair.puzzle.replace('2', "+2"))
    })
    .alone(),
    Form::new("spark", "csv", "note,puzzle,solution\n", |pair, _| {
        format!(
            r#""say \"hi\", then \"go\"",{},{}"#,
            pair.puzzle, pair.solution
        )
    }),
    Form::new("savetxt", "csv", "# solution,puzzle\n", |pair, _| {
        format!("{},{}", pair.solution, pair.puzzle)
    }),
    Form::new("plain", "lines", "", |pair, _| pair.puzzle.clone()).alone(),
    Form {
        between: "\n\n# note\n",
        ..Form::new("titled", "lines", "Weekly set, part 2\n\n", |pair, _| {
            format!("  {} ", pair.puzzle)
        })
        .alone()
    },
    Form::new("remarks", "lines", "", |pair, index| {
        format!(
            "{}{}",
            pair.puzzle,
            ["\tfrom a book", " # ER=7.2", ";ED=9.0/1.2"][index % 3]
        )
    })
    .alone(),
    Form::new("stars", "lines", "", |pair, _| {
        pair.puzzle.replace('.', "*")
    })
    .alone(),
    Form::new("spaced", "lines", "", |pair, _| numbers(&pair.puzzle, " ")).alone(),
    Form::new("kaggle", "csv", "quizzes,solutions\n", |pair, _| {
        format!("{},{}", pair.puzzle, pair.solution)
    }),
    Form::new("headerless", "csv", "", |pair, _| {
        format!("{}:{}", pair.puzzle, pair.solution)
    }),
    Form::new(
        "rated",
        "csv",
        "id,Solution,PUZZLE,difficulty\n",
        |pair, index| {
            format!(
                "{},{},{},{}.5,",
                index * 37,
                pair.solution,
                pair.puzzle,
                index % 11
            )
        },
    ),
    Form {
        between: "\n;;\n",
        ..Form::new(
            "excel",
            "csv",
            "sep=;\nMy set;;\n;;\nId;Puzzle;Solution\n",
            |pair, index| format!("{index};\"{}\";\"{}\"", pair.puzzle, pair.solution),
        )
    },
    Form::new("quoted", "csv", "source,question,answer\n", |pair, _| {
        format!(
            "\"a \"\"book\"\",\npage 2\", {}, {}",
            pair.puzzle, pair.solution
        )
    }),
    Form::new("rows in fields", "csv", "puzzle\tsolution\n", |pair, _| {
        let field = |text| rows(text, pair.order, str::to_owned, "\n");
        format!("\"{}\"\t\"{}\"", field(&pair.puzzle), field(&pair.solution))
    }),
    Form::new("bank", "csv", "", |pair, index| {
        format!(
            "{:012x} {}  7.{}",
            index * 0x1234_5677 + 0xabc,
            pair.puzzle,
            index % 10
        )
    })
    .alone(),
    Form::new(
        "markdown",
        "csv",
        "| n | puzzle | solution |\n|---|---|---|\n",
        |pair, index| format!("| {index} | {} | {} |", pair.puzzle, pair.solution),
    ),
    Form::new("cell columns", "csv", "id,{cells}\n", |pair, index| {
        format!("{index},{}", numbers(&pair.puzzle, ","))
    })
    .alone(),
    Form::new("empty cells", "csv", "level,{cells}\n", |pair, index| {
        let cells = numbers(&pair.puzzle, ",");
        let cells: Vec<_> = cells.split(',').map(|cell| if cell == "0" { "" } else { cell }).collect();
        format!("{},{}", ["easy", "\"so, so\"", "hard"][index % 3], cells.join(","))
    })
    .alone(),
    Form {
        between: "\n\n",
        title_lines: 1,
        ..Form::new("aligned", "grid", "", |pair, index| {
            let row = |row: &str| numbers(row, " ").split(' ').map(|cell| format!("{cell:>3}")).collect();
            format!("Puzzle {index} ({})\n{}", ["easy", "hard"][index % 3 / 2], rows(&pair.puzzle, pair.order, row, "\n"))
        })
        .alone()
    },
    Form::new("empty strings", "jsonl", "", |pair, index| {
        let row = |row: &str| format!("[\"{}\"]", numbers(row, "\", \""));
        let puzzle = rows(&pair.puzzle, pair.order, row, ", ").replace("\"0", "\"");
        let steps = vec!["\"x-wing\""; index * 7 % 23].join(", ");
        format!(r#"{{"puzzle": [{puzzle}], "steps": [{steps}]}}"#)
    })
    .alone(),
    Form::new("nulls", "jsonl", "", |pair, index| {
        let tags = ["[]", r#"["a", "b"]"#, "null"][index % 3];
        let puzzle = nested(&pair.puzzle, pair.order).replace(" 0", " null").replace("[0", "[null");
        format!(r#"{{"tags": {tags}, "note": "say \"{index}\"", "puzzle": {puzzle}, "rating": -{index}.5}}"#)
    })
    .alone(),
    Form {
        title_lines: 1,
        ..Form::new("euler", "grid", "", |pair, index| {
            format!(
                "Grid {index:02}\n{}",
                rows(&pair.puzzle, pair.order, str::to_owned, "\n")
            )
        })
        .alone()
    },
    Form {
        title_lines: 1,
        ..Form::new("size lines", "grid", "", |pair, _| {
            format!(
                "{}\n{}",
                pair.order,
                rows(&pair.puzzle, pair.order, |row| numbers(row, " "), "\n")
            )
        })
        .alone()
    },
    Form {
        between: "\n\n",
        ..Form::new("spreadsheet", "grid", "", |pair, _| {
            let row = |row: &str| format!(",{}", numbers(row, ",")).replace(",0", ",")[1..].to_owned();
            rows(&pair.puzzle, pair.order, row, "\n")
        })
        .alone()
    },
    Form::new("continuous", "grid", "", |pair, _| {
        rows(&pair.puzzle, pair.order, |row| cells(row, "\t"), "\n")
    })
    .alone(),
    Form {
        title_lines: 1,
        between: "\n\n",
        ..Form::new("framed", "grid", "", |pair, _| framed(pair)).alone()
    },
    Form::new("strings", "jsonl", "", |pair, index| {
        format!(
            r#"{{"id": {index}, "solution": "{}", "puzzle": "{}"}}"#,
            pair.solution, pair.puzzle
        )
    }),
    Form::new("row breaks", "jsonl", "", |pair, _| {
        let field = |text| rows(text, pair.order, |row| cells(row, " "), "\\n");
        format!(
            r#"{{"input": "{}", "output": "{}"}}"#,
            field(&pair.puzzle),
            field(&pair.solution)
        )
    }),
    Form::new("nested", "jsonl", "", |pair, _| {
        format!(
            r#"{{"text": "Solve it", "meta": {{"puzzle": {}, "solution": [{}]}}}}"#,
            nested(&pair.puzzle, pair.order),
            numbers(&pair.solution, ",")
        )
    }),
    Form {
        between: ",\n",
        end: "\n]\n",
        ..Form::new("array", "json", "[\n", |pair, _| {
            format!(
                "  {{\n    \"board\": \"{}\",\n    \"answer\": \"{}\"\n  }}",
                pair.puzzle, pair.solution
            )
        })
    },
    Form {
        between: ", ",
        end: "]",
        ..Form::new("array of strings", "json", "[", |pair, _| {
            format!("\"{}\"", pair.puzzle)
        })
        .alone()
    },
    Form {
        between: ",\n",
        end: "], \"n\": 1}",
        ..Form::new(
            "wrapped boards",
            "json",
            "{\"name\": \"set\", \"boards\": [\n",
            |pair, _| nested(&pair.puzzle, pair.order),
        )
        .alone()
    },
    Form {
        end: "\n</opensudoku>\n",
        ..Form::new(
            "opensudoku",
            "xml",
            "<?xml version='1.0'?>\n<opensudoku>\n<name>Set 2</name>\n",
            |pair, _| format!("  <game data=\"{}\" />", pair.puzzle),
        )
        .alone()
    },
    Form {
        between: "\n<!-- next -->\n",
        end: "</level></bank>",
        ..Form::new(
            "elements",
            "xml",
            "<bank><level name='easy'>",
            |pair, index| {
                format!(
                    "<entry id='{index}'>\n<solution>{}</solution>\n<puzzle>{}</puzzle></entry>",
                    pair.solution, pair.puzzle
                )
            },
        )
    },
    Form {
        end: "</grids>",
        ..Form::new("row elements", "xml", "<grids>", |pair, _| {
            format!(
                "<grid>{}</grid>",
                rows(
                    &pair.puzzle,
                    pair.order,
                    |row| format!("<row>{row}</row>"),
                    "\n"
                )
            )
        })
        .alone()
    },
];

/// Encodes or compresses the text in one of several ways, or leaves it.
pub fn wrap(text: &str, choice: usize) -> Vec<u8> {
    let utf16 = |encode: fn(u16) -> [u8; 2]| {
        "\u{FEFF}"
            .encode_utf16()
            .chain(text.encode_utf16())
            .flat_map(encode)
            .collect()
    };
    match choice {
        0 => ["\u{FEFF}", text].concat().into(),
        1 => utf16(u16::to_le_bytes),
        2 => zstd::encode_all(&utf16(u16::to_be_bytes)[..], 1).unwrap(),
        3 => {
            let mut encoder =
                flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder.write_all(text.as_bytes()).unwrap();
            encoder.finish().unwrap()
        }
        4 => {
            let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
            archive
                .start_file("sudoku.csv", zip::write::SimpleFileOptions::default())
                .unwrap();
            archive.write_all(text.as_bytes()).unwrap();
            archive.finish().unwrap().into_inner()
        }
        _ => text.into(),
    }
}
