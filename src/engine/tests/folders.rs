//! The same for corpora that are several files: each layout as a folder, and as a zip archive.

use std::io::{Cursor, Write};

use zip::CompressionMethod::{Deflated, Stored};

use super::*;

/// Each with its path.
type Files = Vec<(String, Vec<u8>)>;

/// The files of one split, given its number.
type Layout = fn(&[Pair], usize, &mut Random) -> Files;

const LAYOUTS: [(&str, Layout); 4] = [
    ("npz", npz),
    ("inputs and labels", inputs_and_labels),
    ("spark", spark),
    ("padded gzip", padded_gzip),
];

/// What an .npz may call its puzzles and solutions.
const KEYS: [[&str; 2]; 6] = [
    ["puzzles", "solutions"],
    ["x_train", "y_train"],
    ["inputs", "targets"],
    ["quizzes", "answers"],
    ["arr_0", "arr_1"],
    ["raetsel", "loesung"],
];

/// Where other programs keep copies.
const LEFT_OUT: [&str; 5] = [
    ".git/a.txt",
    "0/.ipynb_checkpoints/a-checkpoint.csv",
    "__MACOSX/0/a.txt",
    "0/._a.txt",
    "_temporary/0/part-0.csv",
];

fn zipped(files: &Files, random: &mut Random) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default()
        .compression_method([Stored, Deflated][random.below(2)])
        .large_file(random.below(2) == 0);
    for (name, bytes) in files {
        archive.start_file(name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The puzzles and the solutions, each as a .npy of bytes or of floats.
fn arrays(pairs: &[Pair], random: &mut Random) -> [Vec<u8>; 2] {
    let forms: Vec<_> = npy::ARRAYS
        .iter()
        .filter(|form| ["bytes", "floats"].contains(&form.0))
        .collect();
    [0, 1].map(|side| {
        let line = |pair: &Pair| forms::numbers([&pair.puzzle, &pair.solution][side], " ") + "\n";
        let encode = forms[random.below(forms.len())].2;
        encode(&pairs.iter().map(line).collect::<String>())
    })
}

fn csv(pairs: &[Pair]) -> String {
    let row = |pair: &Pair| format!("{},{}\n", pair.puzzle, pair.solution);
    "question,answer\n".to_owned() + &pairs.iter().map(row).collect::<String>()
}

fn npz(pairs: &[Pair], split: usize, random: &mut Random) -> Files {
    let names = KEYS[random.below(KEYS.len())].map(|key| format!("{key}.npy"));
    let mut members: Files = names.into_iter().zip(arrays(pairs, random)).collect();
    members.push((
        "rating.npy".into(),
        npy::with_header("|u1", &[pairs.len()], &vec![3; pairs.len()]),
    ));
    random.shuffle(&mut members);
    vec![(format!("{split}.npz"), zipped(&members, random))]
}

fn inputs_and_labels(pairs: &[Pair], split: usize, random: &mut Random) -> Files {
    let names = ["inputs", "labels"].map(|name| format!("{split}/all__{name}.npy"));
    let mut files: Files = names.into_iter().zip(arrays(pairs, random)).collect();
    files.push((format!("{split}/dataset.json"), br#"{"pad_id": 0}"#.into()));
    files
}

fn spark(pairs: &[Pair], split: usize, random: &mut Random) -> Files {
    let mut parts = [csv(pairs), csv(&[]), String::new()];
    random.shuffle(&mut parts);
    let name = |number| format!("split={split}/part-0000{number}.csv");
    ((0..).map(name).zip(parts.map(String::into_bytes))).collect()
}

fn padded_gzip(pairs: &[Pair], split: usize, random: &mut Random) -> Files {
    let (text, mut bytes) = (csv(pairs), Vec::new());
    for member in text.as_bytes().chunks(20 + random.below(text.len())) {
        let mut encoder = flate2::write::GzEncoder::new(&mut bytes, flate2::Compression::fast());
        encoder.write_all(member).unwrap();
        encoder.finish().unwrap();
        bytes.resize(bytes.len() + [0, 1, 511, 70_000][random.below(4)], 0);
    }
    vec![(format!("{split}.csv.gz"), bytes)]
}

/// Pairs that an array can hold, and the findings with their records.
fn split(shape: Shape, count: u64, random: &mut Random) -> (Vec<Pair>, Vec<(Option<u64>, Code)>) {
    let (mut pairs, mut expected) = (Vec::new(), Vec::new());
    for record in 1..=count {
        let (pair, own, of_solution) =
            std::iter::repeat_with(|| planted(shape, random, record % 3 == 0))
                .find(|(_, own, _)| !own.contains(&Code::BadLength))
                .unwrap();
        expected.extend((own.into_iter().chain(of_solution)).map(|code| (Some(record), code)));
        pairs.push(pair);
    }
    (pairs, expected)
}

/// Writes the files as the folder `data`, and as `data.zip`.
fn written(files: &Files, random: &mut Random) -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = root.path().join("data").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    std::fs::write(root.path().join("data.zip"), zipped(files, random)).unwrap();
    root
}

fn assert_layout((name, layout): (&str, Layout), shape: Shape, count: u64, seed: u64) {
    let random = &mut Random::new(seed, 0);
    let (mut files, mut expected, splits) = (Files::new(), Vec::new(), 1 + random.below(3));
    for number in 0..splits {
        let (pairs, findings) = split(shape, count, random);
        files.extend(layout(&pairs, number, random));
        expected.extend(findings);
    }
    files.push((
        LEFT_OUT[random.below(LEFT_OUT.len())].into(),
        vec![b'1'; 81],
    ));
    let root = written(&files, random);
    for path in ["data", "data.zip"] {
        let mut checker = Checker::new().threads(1 + random.below(3));
        checker.piece_size = [None, Some(1), Some(2 + random.below(600))][random.below(3)];
        let report = checker
            .run(vec![Input::path(&root.path().join(path))])
            .unwrap();
        let found = (report.findings().map(Result::unwrap)).map(|it| (it.record(), it.code()));
        let context = format!("{name} at {shape}, as {path}: {report}");
        assert!(
            report.errors().is_empty() && report.warnings().is_empty(),
            "{context}"
        );
        assert_eq!(report.totals().records, count * splits as u64, "{context}");
        assert_eq!(found.collect::<Vec<_>>(), expected, "{context}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, max_shrink_iters: 8, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_layout_gives_the_planted_findings(order in prop::sample::select(vec![4, 6, 9, 9, 16]), count in 1..15_u64, seed: u64) {
        for layout in LAYOUTS {
            assert_layout(layout, Shape::new(Kind::Sudoku, order).unwrap(), count, seed);
        }
    }

    #[test]
    fn a_cut_off_array_is_an_error_beside_sound_files(seed: u64) {
        let random = &mut Random::new(seed, 0);
        let (pairs, _) = split(Shape::CLASSIC, 2, random);
        for layout in [npz, inputs_and_labels] {
            let mut files = layout(&pairs, 0, random);
            let place = random.below(files.len().min(2));
            let bytes = &mut files[place].1;
            let length = [random.below(8), random.below(bytes.len()), bytes.len() - 1];
            bytes.truncate(length[random.below(3)]);
            files.push(("sound.csv".into(), csv(&pairs).into()));
            let root = written(&files, random);
            for path in ["data", "data.zip"] {
                let report = Checker::new().run(vec![Input::path(&root.path().join(path))]).unwrap();
                prop_assert_eq!(report.errors().len(), 1, "{}", report);
            }
        }
    }
}

#[test]
fn every_layout_holds_beyond_the_sample() {
    for layout in LAYOUTS {
        assert_layout(layout, Shape::CLASSIC, 1100, 1);
    }
}
