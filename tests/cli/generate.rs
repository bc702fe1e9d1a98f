use std::fs;
use std::io::Read;

use crate::support::{Outcome, command, root, run, run_in};

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

fn generate(options: &str) -> Outcome {
    run(&words(&format!("generate {options}")))
}

#[test]
fn a_drawn_seed_is_told_and_repeats_the_run() {
    let first = generate("--count 3");
    let seed = first.stderr.strip_prefix("seed: ").unwrap();
    let again = generate(&format!("--count 3 --threads 3 --seed {seed}"));
    assert_eq!((again.status, &*again.stderr), (0, ""));
    assert_eq!((again.stdout.len(), &again.stdout), (3 * 82, &first.stdout));
    assert_ne!(generate("--count 3").stdout, first.stdout);
}

#[test]
fn symbols_and_blank_change_only_the_writing() {
    let options = "--count 5 --seed 1 --with-solutions --clues 6";
    let plain = generate(&format!("{options} --size 4")).stdout;
    assert!(plain.starts_with("puzzle,solution\n"));
    assert_eq!(plain.matches('.').count(), 5 * 10);
    let lettered = generate(&format!("{options} --symbols 12AB --blank _")).stdout;
    assert_eq!(
        lettered,
        plain.replace('3', "A").replace('4', "B").replace('.', "_")
    );
}

#[test]
fn the_output_file_is_whole_or_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let to_file = |options| {
        run_in(
            folder.path(),
            &words(&format!("generate --seed 1 --output out.txt {options}")),
            b"",
        )
    };
    assert_eq!(to_file("--count 4").stdout, "");
    to_file("--count 4 --size 4 --clues 3").assert_error("cannot reach --clues 3");
    let kept = fs::read_to_string(folder.path().join("out.txt")).unwrap();
    assert_eq!(kept, generate("--seed 1 --count 4").stdout);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let arguments = words("generate --seed 1 --mode grid --count 18446744073709551615");
    let mut child = command(&root(), &arguments).spawn().unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 82])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn errors_name_the_cause_and_print_no_records() {
    for (options, cause) in [
        ("--clues 10..16 --with-solutions", "at least 17"),
        ("--clues 30..25", "low to high"),
        ("--corrupt 5", "from 0 to 1"),
        ("--size 7", "--kind"),
        ("--size 100", "--mode partial"),
        ("--size 256 --mode grid", "outside 1 to 255"),
        ("--size 6 --box 3x3", "--box"),
        ("--output missing/out.txt", "cannot write missing/out.txt"),
    ] {
        let outcome = generate(&format!("--count 1 --seed 1 {options}"));
        outcome.assert_error(cause);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn the_samples_are_what_their_commands_write() {
    let data = root().join("data");
    let readme = fs::read_to_string(data.join("README.md")).unwrap();
    let commands: Vec<_> = readme
        .lines()
        .filter_map(|line| line.strip_prefix("sudokulint generate "))
        .collect();
    assert_eq!(commands.len(), 3);
    for line in commands {
        let (options, name) = line.split_once(" --output data/").unwrap();
        assert!(
            generate(options).stdout == fs::read_to_string(data.join(name)).unwrap(),
            "{name}"
        );
    }
}
