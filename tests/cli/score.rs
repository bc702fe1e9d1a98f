//! `score` on logs: ids, samples, prose in each format, arrays of scores, and what it writes.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Outcome, run_in};

/// Puzzles with one solution each, and those solutions.
const PUZZLES: [&str; 3] = ["1...34..2.4....1", "2...34..1.4....2", ".2..3.1.2.4..3.."];
const RIGHT: [&str; 3] = ["1234341221434321", "2134342112434312", "1234341221434321"];
const WRONG: &str = "1234341221434312";

struct Folder(TempDir);

impl Folder {
    /// With `puzzles.csv`, whose ids are `a`, `b` and `c`.
    fn new() -> Self {
        let [a, b, c] = PUZZLES;
        Self(TempDir::new().unwrap())
            .with("puzzles.csv", format!("id,puzzle\na,{a}\nb,{b}\nc,{c}\n"))
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    fn with_lines(self, name: &str, records: impl IntoIterator<Item = Value>) -> Self {
        let lines = records.into_iter().map(|record| format!("{record}\n"));
        self.with(name, lines.collect::<String>())
    }

    fn run(&self, line: &str) -> Outcome {
        run_in(self.0.path(), &line.split(' ').collect::<Vec<_>>(), b"")
    }

    /// The records, the solved ones and the samples of a run without warnings.
    #[track_caller]
    fn figures(&self, arguments: &str) -> [u64; 3] {
        let report = self.run(&format!("score {arguments} --format json")).json();
        assert_eq!(report["warnings"], json!([]));
        ["records", "solved", "samples"].map(|name| report[name].as_u64().unwrap())
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

fn answers(pairs: &[(&str, &str)]) -> Folder {
    let record = |(id, answer): &(&str, &str)| json!({"id": id, "prediction": answer});
    Folder::new().with_lines("out.jsonl", pairs.iter().map(record))
}

const JOINED: &str = "puzzles.csv --predictions out.jsonl";

#[test]
fn answers_are_joined_in_any_order_and_a_missing_one_is_unsolved() {
    let folder = answers(&[("c", WRONG), ("a", RIGHT[0]), ("c", RIGHT[2]), ("a", "?")]);
    let report = folder
        .run(&format!("score {JOINED} --results rows.csv --format json"))
        .json();
    assert_eq!(folder.figures(JOINED), [3, 1, 4]);
    assert_eq!(report["pass_at"], json!({"1": 1.0 / 3.0, "2": 2.0 / 3.0}));
    let rows = "record,id,solved,blanks,right_blanks,code\n1,a,true,10,10,\n1,a,false,10,0,solution-malformed\n\
        2,b,false,10,0,solution-malformed\n3,c,false,10,8,solution-conflict\n3,c,true,10,10,\n";
    assert_eq!(folder.read("rows.csv"), rows);
}

#[test]
fn an_unknown_id_means_position_unless_the_column_is_named() {
    let folder = answers(&[("b", RIGHT[0]), ("a", RIGHT[1]), ("z", RIGHT[2])]);
    assert_eq!(folder.figures(JOINED), [3, 3, 3]);
    let text = folder.run(&format!("score {JOINED}")).stdout;
    assert!(
        text.contains("answers go by position, as no puzzle has the id \"z\""),
        "{text}"
    );
    folder
        .run(&format!("score {JOINED} --id-column id"))
        .assert_error("no puzzle has the id \"z\"");
    folder
        .run(&format!("score {JOINED} --id-column key"))
        .assert_error("--id-column key: there is no such column");
    folder
        .run("score puzzles.csv --prediction-column id --id-column key")
        .assert_error("no such column");
}

#[test]
fn a_broken_line_costs_only_its_own_answer() {
    let folder = answers(&[("c", RIGHT[2]), ("a", RIGHT[0])]);
    let lines = folder.read("out.jsonl") + "{\"id\": \"b\", \"predic\n\n";
    let folder = folder.with("out.jsonl", lines);
    assert_eq!(folder.figures(JOINED), [3, 2, 2]);
    assert!(
        folder
            .run(&format!("score {JOINED}"))
            .stdout
            .contains("which are left out: 1")
    );
}

#[test]
fn long_files_in_step_are_streamed_and_must_stay_in_step() {
    let table = |name: &str, grid: &str, last: [u32; 2]| {
        let rows = (0..250_000).chain(last).map(|id| format!("{id},{grid}\n"));
        format!("id,{name}\n{}", rows.collect::<String>())
    };
    let folder = Folder::new()
        .with("p.csv", table("puzzle", PUZZLES[0], [250_000, 250_001]))
        .with(
            "same.csv",
            table("prediction", RIGHT[0], [250_000, 250_001]),
        )
        .with(
            "other.csv",
            table("prediction", RIGHT[0], [250_001, 250_000]),
        );
    assert_eq!(folder.figures("p.csv --predictions same.csv"), [250_002; 3]);
    folder
        .run("score p.csv --predictions other.csv")
        .assert_error("--id-column NAME joins them");
    assert_eq!(
        folder.figures("p.csv --predictions other.csv --id-column id"),
        [250_002; 3]
    );
}

#[test]
fn repeated_ids_are_samples_however_far_apart() {
    // More puzzles than are held before they are put aside, and then the same again.
    let row = |id: u32, puzzle, answer| format!("{id},{puzzle},{answer}\n");
    let rounds = [WRONG, RIGHT[0]].into_iter();
    let rows: String = rounds
        .flat_map(|answer| (0..70_000).map(move |id| row(id, PUZZLES[0], answer)))
        .collect();
    let folder = Folder::new().with(
        "log.csv",
        format!("id,puzzle,response\n{rows}{}", row(0, PUZZLES[1], RIGHT[1])),
    );
    let arguments = "log.csv --prediction-column response";
    assert_eq!(folder.figures(arguments), [70_001, 1, 140_001]);
    assert_eq!(
        folder.figures(&format!("{arguments} --id-column none")),
        [140_001, 70_001, 140_001]
    );
}

#[test]
fn pass_at_k_and_the_interval_have_their_textbook_values() {
    let record = |right: usize, all: usize| {
        let answers = (0..all).map(|index| if index < right { RIGHT[0] } else { WRONG });
        json!({"puzzle": PUZZLES[0], "responses": Vec::from_iter(answers)})
    };
    let report = |records: Vec<Value>| {
        let folder = Folder::new().with_lines("log.jsonl", records);
        folder
            .run("score log.jsonl --prediction-column responses --format json")
            .json()
    };
    let assert_near = |found: &Value, expected: f64| {
        assert!(
            (found.as_f64().unwrap() - expected).abs() < 5e-5,
            "{found} {expected}"
        );
    };
    // 1 − C(7, 5) / C(10, 5) and 1 − C(5, 5) / C(6, 5)
    let pass_at = &report(vec![record(3, 10), record(1, 6)])["pass_at"];
    assert_near(&pass_at["5"], (231.0 / 252.0 + 5.0 / 6.0) / 2.0);
    assert_eq!(pass_at.as_object().unwrap().len(), 6);
    for (solved, all, bounds) in [
        (81, 263, [0.2553, 0.3662]),
        (0, 20, [0.0, 0.1611]),
        (20, 20, [0.8389, 1.0]),
    ] {
        let report = report(
            (0..all)
                .map(|index| record((index < solved).into(), 1))
                .collect(),
        );
        (0..2).for_each(|side| assert_near(&report["solved_interval"][side], bounds[side]));
    }
}

#[test]
fn a_list_of_rows_is_one_answer() {
    let rows = |grid: &'static str, count| {
        Vec::from_iter((0..count).map(|row: usize| &grid[row * 4..][..4]))
    };
    let record = |count| json!({"puzzle": PUZZLES[0], "response": rows(RIGHT[0], count)});
    let folder = Folder::new().with_lines("log.jsonl", [4, 3, 4].map(record));
    assert_eq!(
        folder.figures("log.jsonl --prediction-column response"),
        [3, 2, 3]
    );
    assert_eq!(
        folder.figures("log.jsonl --prediction-column response --extract"),
        [3, 2, 3]
    );
}

#[test]
fn samples_are_told_apart_in_nested_lists_and_as_numpy_prints_them() {
    let (wrong, right) = (
        format!("It must be {WRONG}"),
        format!("It must be {}", RIGHT[0]),
    );
    let folder = Folder::new()
        .with_lines(
            "nested",
            [json!({"puzzle": PUZZLES[0], "resps": [[wrong, right]]})],
        )
        .with(
            "printed",
            format!("puzzle,resps\n{},\"['{wrong}'\n '{right}']\"\n", PUZZLES[0]),
        );
    for name in ["nested", "printed"] {
        assert_eq!(
            folder.figures(&format!("{name} --extract --prediction-column resps")),
            [1, 0, 2],
            "{name}"
        );
    }
}

#[test]
fn only_numbers_may_count_from_zero() {
    let solved = |answer: Value, options: &str| {
        let folder =
            Folder::new().with_lines("log", [json!({"puzzle": PUZZLES[0], "out": answer})]);
        folder.figures(&format!("log --prediction-column out{options}"))[1]
    };
    assert_eq!(
        solved(json!([0, 1, 2, 3, 2, 3, 0, 1, 1, 0, 3, 2, 3, 2, 1, 0]), ""),
        1
    );
    assert_eq!(solved(json!("0123230110323210"), ""), 0);
    assert_eq!(
        solved(
            json!("<answer>[0,1,2,3,2,3,0,1,1,0,3,2,3,2,1,0]</answer>"),
            " --extract"
        ),
        0
    );
}

/// Prompts and replies, of which the second is wrong. Each reply has what could pass for a table's row.
fn exchanges() -> impl Iterator<Item = (&'static str, String, String)> {
    let rows = |grid: &str| Vec::from_iter((0..4).map(|row| &grid[row * 4..][..4])).join("\n");
    let answers = [RIGHT[0], WRONG, RIGHT[2]];
    (0..3).map(move |index| {
        let (id, puzzle, decoy) = (["a", "b", "c"][index], PUZZLES[index], RIGHT[index]);
        let prompt = format!(
            "Solve this \"Sudoku\", please:\n{}\nUse tags.",
            rows(puzzle)
        );
        (
            id,
            prompt,
            format!(
                "Hm.\nz,{puzzle},{decoy}\nSo, it is\n<answer>\n{}\n</answer>",
                rows(answers[index])
            ),
        )
    })
}

#[test]
fn prose_is_read_alike_in_every_form_of_log() {
    let chat = |prompt: &str, reply: &str| json!([{"role": "user", "content": prompt}, {"role": "assistant", "content": reply}]);
    let records = |make: &dyn Fn(&str, &str, &str) -> Value| {
        Vec::from_iter(exchanges().map(|(id, prompt, reply)| make(id, &prompt, &reply)))
    };
    let plain =
        records(&|id, prompt, reply| json!({"id": id, "prompt": prompt, "response": reply}));
    let table = |separator: &str| {
        let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
        let rows = exchanges().map(|(id, prompt, reply)| {
            [id.into(), quoted(&prompt), quoted(&reply)].join(separator)
        });
        [
            "id,prompt,response".replace(',', separator),
            Vec::from_iter(rows).join("\r\n"),
        ]
        .join("\r\n")
    };
    let folder = Folder::new()
        .with_lines("lines", plain.clone())
        .with("array", format!("{:#}", json!(plain)))
        .with(
            "wrapped",
            json!({"model": "m", "system_prompt": "Think hard.", "results": plain}).to_string(),
        )
        .with(
            "keyed",
            json!({"p1": plain[0], "p2": plain[1], "p3": plain[2]}).to_string(),
        )
        .with("commas", table(","))
        .with("tabs", table("\t"))
        .with_lines(
            "chats",
            records(&|_, prompt, reply| json!({"messages": chat(prompt, reply)})),
        )
        .with_lines(
            "templated",
            records(
                &|_, prompt, reply| json!({"text": format!("[INST] {prompt} [/INST] {reply}</s>")}),
            ),
        );
    let plain =
        ["lines", "array", "wrapped", "keyed", "commas", "tabs"].map(|name| (name, "response"));
    for (name, column) in plain
        .into_iter()
        .chain([("chats", "messages"), ("templated", "text")])
    {
        assert_eq!(
            folder.figures(&format!("{name} --extract --prediction-column {column}")),
            [3, 2, 3],
            "{name}"
        );
        let report = folder
            .run(&format!("check {name} --extract --strict --format json"))
            .json();
        assert_eq!(
            (&report["totals"]["valid"], &report["totals"]["invalid"]),
            (&json!(2), &json!(1)),
            "{name}"
        );
        assert_eq!(
            folder.run(&format!("solve {name} --extract")).stdout,
            RIGHT.join("\n") + "\n",
            "{name}"
        );
    }
}

#[test]
fn replies_are_read_from_batch_output_and_from_lines() {
    let replies = || Vec::from_iter(exchanges()).into_iter().rev();
    let batch = replies().map(|(id, _, reply)| {
        let choice = json!({"index": 0, "message": {"role": "assistant", "content": reply}, "finish_reason": "stop"});
        json!({"id": format!("batch_{id}"), "custom_id": id, "response": {"body": {"choices": [choice, choice]}}})
    });
    let candidates = replies().map(|(id, _, reply)| {
        let parts = json!([{"text": "Let me think about it.", "thought": true}, {"text": reply}]);
        json!({"key": id, "response": {"candidates": [{"content": {"parts": parts, "role": "model"}}]}})
    });
    let in_parts = replies().map(|(id, _, reply)| {
        let parts = [json!({"type": "thinking", "thinking": RIGHT[1]}), json!({"type": "text", "text": reply})];
        json!({"custom_id": id, "result": {"message": {"content": parts[usize::from(id == "a")..]}}})
    });
    let folder = Folder::new()
        .with_lines(
            "batch",
            batch.chain([json!({"custom_id": "b", "response": null, "error": {"code": 500}})]),
        )
        .with_lines("candidates", candidates)
        .with_lines("parts", in_parts)
        .with(
            "list",
            Value::from_iter(exchanges().map(|(.., reply)| reply)).to_string(),
        )
        .with(
            "lines",
            format!(
                "Sure, it is {}.\n\nSo: <answer>{}</answer>\n",
                RIGHT[0], RIGHT[2]
            ),
        );
    for (name, samples) in [
        ("batch", 7),
        ("candidates", 3),
        (
            "candidates --prediction-column response.candidates.content.parts.text",
            3,
        ),
        ("parts", 3),
        ("list", 3),
        ("lines", 3),
    ] {
        assert_eq!(
            folder.figures(&format!("puzzles.csv --extract --predictions {name}")),
            [3, 2, samples],
            "{name}"
        );
    }
}

#[test]
fn a_prompt_without_a_grid_is_a_finding() {
    let record = |prompt: &str| json!({"prompt": prompt, "answer": RIGHT[0]});
    let (with, without) = (
        format!("Solve this one: {}", PUZZLES[0]),
        "Solve the usual puzzle.",
    );
    for (prompts, expected) in [
        (
            [without, &with, without],
            &["bad-length@1", "bad-length@3"][..],
        ),
        (
            [without; 3],
            &["bad-length@1", "bad-length@2", "bad-length@3"],
        ),
    ] {
        let folder = Folder::new().with_lines("set.jsonl", prompts.map(record));
        let outcome = folder.run("check set.jsonl --extract --format json");
        assert_eq!(outcome.findings(), expected);
        assert_eq!(
            outcome.json()["findings"][0]["message"],
            "the text of the puzzle has no whole grid with a blank"
        );
    }
}

#[test]
fn scores_are_read_by_argmax_along_either_axis() {
    for (channels, first, is_last) in [(4, 0, true), (4, 0, false), (5, 1, true), (6, 2, false)] {
        let shape = if is_last {
            format!("16, {channels}")
        } else {
            format!("{channels}, 16")
        };
        let header =
            format!("{{'descr': '<f4', 'fortran_order': False, 'shape': (3, {shape}), }}\n");
        let mut npy = [
            b"\x93NUMPY\x01\x00",
            &[header.len() as u8, 0][..],
            header.as_bytes(),
        ]
        .concat();
        for answer in [RIGHT[0], WRONG, RIGHT[2]] {
            for place in 0..16 * channels {
                let (cell, channel) = if is_last {
                    (place / channels, place % channels)
                } else {
                    (place % 16, place / 16)
                };
                let is_likeliest =
                    channel + 1 == usize::from(answer.as_bytes()[cell] - b'0') + first;
                npy.extend(
                    (f32::from(u8::from(is_likeliest)) * 3.0 - (place % 7) as f32 / 4.0 - 5.1)
                        .to_le_bytes(),
                );
            }
        }
        let folder = Folder::new().with("logits.npy", npy);
        assert_eq!(
            folder.figures("puzzles.csv --predictions logits.npy"),
            [3, 2, 3]
        );
        assert!(
            folder
                .run("score puzzles.csv --predictions logits.npy")
                .stdout
                .contains("read by argmax")
        );
        folder
            .run("check logits.npy")
            .assert_error("probabilities or scores");
    }
}

#[test]
fn records_are_grouped_by_their_clues() {
    let folder = Folder::new().with(
        "log.csv",
        format!(
            "puzzle,out\n{0},{1}\n{1},{1}\n{0},?\n12,?\n",
            PUZZLES[0], RIGHT[0]
        ),
    );
    let groups = |line: &str, pointer: &str| {
        let report = folder
            .run(&format!("{line} --group-by @clues --format json"))
            .json();
        let group = |group: &Value| {
            format!(
                "{}:{}",
                group["value"].as_str().unwrap(),
                group.pointer(pointer).unwrap()
            )
        };
        Vec::from_iter(report["groups"].as_array().unwrap().iter().map(group))
    };
    assert_eq!(
        groups("score log.csv --prediction-column out", "/solved"),
        ["6:1", "16:1", "(malformed):0"]
    );
    assert_eq!(
        groups(
            "check log.csv --column puzzle --duplicates",
            "/totals/records"
        ),
        ["6:2", "16:1", "(malformed):1"]
    );
}

#[test]
fn ids_and_groups_stay_text_and_no_input_is_replaced() {
    let record = json!({"id": "=1+1", "level": "a|*b*", "puzzle": PUZZLES[0], "out": RIGHT[0]});
    let (folder, score) = (
        Folder::new().with_lines("log.jsonl", [record]),
        "score log.jsonl --prediction-column out",
    );
    let table = folder
        .run(&format!(
            "{score} --group-by level --format markdown --results r.csv"
        ))
        .stdout;
    assert_eq!(
        table.lines().nth(2),
        Some(r"| a\|\*b\* | 1 | 1 | 100.00% | 20.7–100.0% | 100.00% |  |")
    );
    assert_eq!(
        folder.read("r.csv").lines().nth(1),
        Some("1,\"'=1+1\",true,10,10,")
    );
    folder.run(&format!("{score} --results r.jsonl"));
    let row = r#"{"record":1,"id":"=1+1","solved":true,"blanks":10,"right_blanks":10,"code":null}"#;
    assert_eq!(folder.read("r.jsonl"), format!("{row}\n"));
    folder
        .run(&format!("{score} --results log.jsonl"))
        .assert_error("it is the input");
    folder
        .run(&format!("{score} --results r.parquet"))
        .assert_error("name a .csv or a .jsonl file");
    folder
        .run("score log.jsonl --prediction-column lost --results no.csv")
        .assert_error("no such column");
    assert!(!folder.0.path().join("no.csv").exists());
}

#[test]
fn an_id_column_by_position_must_exist() {
    let log = format!("id,puzzle,prediction\na,{},{}\n", PUZZLES[0], RIGHT[0]);
    let folder = Folder::new().with("log.csv", log);
    for input in [
        "log.csv --prediction-column prediction",
        "puzzles.csv --predictions log.csv",
    ] {
        assert_eq!(folder.figures(&format!("{input} --id-column 1"))[1], 1);
        (folder.run(&format!("score {input} --id-column 99"))).assert_error("no such column");
    }
}

#[test]
fn a_pattern_must_match_a_bare_grid_in_every_format() {
    let rows = String::from_iter((0..3).map(|row| format!("{},{}\n", PUZZLES[row], RIGHT[row])));
    let folder = Folder::new()
        .with("log.csv", format!("puzzle,solution\n{rows}"))
        .with("answers.txt", RIGHT.join("\n"));
    let mut inputs = vec![
        "log.csv --prediction-column solution",
        "puzzles.csv --predictions answers.txt",
    ];
    if cfg!(feature = "parquet") {
        assert_eq!(folder.run("export log.csv --output log.arrow").status, 0);
        inputs.push("log.arrow --prediction-column solution");
    }
    for input in inputs {
        for (pattern, solved) in [("=(.*)", 0), ("(.+)", 3)] {
            let line = format!("score {input} --extract --extract-pattern {pattern} --format json");
            assert_eq!(folder.run(&line).json()["solved"], solved, "{line}");
        }
    }
}
