use crate::support::{pipe, run};

const EXAMPLE: &str = "3 1 5; 4 2 6; 7 9 8";
const EXAMPLE_GRID: &str =
    "315426798426798315798315426153264987264987153987153264531642879642879531879531642";

fn construct(arguments: &[&str]) -> String {
    let outcome = run(&[&["construct"], arguments].concat());
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
    outcome.stdout
}

#[test]
fn the_worked_example() {
    let rows = construct(&["--matrix", EXAMPLE]);
    assert!(rows.starts_with("3 1 5 4 2 6 7 9 8\n4 2 6 "));
    assert_eq!(rows.replace([' ', '\n'], ""), EXAMPLE_GRID);
    assert_eq!(pipe(&["construct"], "3,1,5\r\n4,2,6\r\n7,9,8").stdout, rows);
    assert_eq!(
        construct(&["--matrix", EXAMPLE, "--format", "line"]),
        format!("{EXAMPLE_GRID}\n")
    );
}

#[test]
fn one_line_is_spaced_only_where_it_must_be() {
    let line = |option, value| construct(&[option, value, "--format", "line"]);
    assert_eq!(line("--matrix", "0 7"), "0770\n");
    assert_eq!(line("--matrix", "-1 1/2"), "-1 1/2 1/2 -1\n");
    assert!(line("--box", "3x4").starts_with("123456789ABC5678"));
    assert!(line("--box", "6x6").starts_with("1 2 3 4 5 6 7 8 9 10 11 "));
}

#[test]
fn a_seed_always_draws_the_same_matrix() {
    let first_row =
        |seed| construct(&["--box", "3x3", "--seed", seed, "--format", "line"])[..9].to_owned();
    assert_eq!([first_row("1"), first_row("2")], ["458396712", "462793815"]);
}

#[test]
fn the_first_box_is_magic_and_the_whole_a_sudoku() {
    for side in (3..=10).chain([14, 15]) {
        let grid = construct(&["--box", &format!("{side}x{side}"), "--magic", "--seed", "5"]);
        let first_box: Vec<_> = (grid.lines().take(side))
            .map(|row| row.split(' ').take(side).collect::<Vec<_>>().join(" "))
            .collect();
        assert!(
            pipe(&["classify"], first_box.join(";"))
                .stdout
                .contains("normal-magic")
        );
        assert!(pipe(&["classify"], grid).stdout.contains("sudoku"));
    }
}

#[test]
fn errors_name_the_cause() {
    for (arguments, cause) in [
        (
            &["--matrix", "1 2; 3 1"][..],
            "1 is repeated, at r1c1 and r2c2",
        ),
        (&["--matrix", "1 2; 3"], "ragged"),
        (&["--matrix", "[1 2; 3 4] [5 6; 7 8]"], "2 matrices"),
        (&["--matrix", &"1 ".repeat(256)], "the limit is 255"),
        (&["--box", "2x2", "--magic"], "no magic square of order 2"),
        (&["--box", "2x3", "--magic"], "square box"),
        (&["--box", "16x16", "--magic"], "order 256"),
        (&["--box", "16x16"], "order 256"),
        (&["--box", "0x3"], "order 0"),
        (&["--magic"], "--box"),
        (&["--matrix", "1 2", "--seed", "1"], "--seed"),
    ] {
        run(&[&["construct"], arguments].concat()).assert_error(cause);
    }
}
