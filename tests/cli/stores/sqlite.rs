//! SQLite databases.

use rusqlite::Connection;
use serde_json::json;

use super::summary;
use crate::samples::{Folder, PUZZLE, fill};
use crate::support::pipe;

const GAMES: &str = "CREATE TABLE games (id INTEGER PRIMARY KEY, level, puzzle, solution);
    INSERT INTO games VALUES (1, 'easy', '{P}', '{S}'), (2, 'hard', '{P}', '{S}');";

const FAULT: &str = "INSERT INTO games VALUES (3, 'hard', '{C}', '{S}');";

/// Counts `n` from 1 to 3,000, which is beyond the sample.
const MANY: &str =
    "WITH RECURSIVE many(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM many LIMIT 3000)";

/// A folder with the database `db`, and the connection that made it.
fn open(sql: &str) -> (Folder, Connection) {
    let folder = Folder::with(&[]);
    let connection = Connection::open(folder.path().join("db")).unwrap();
    connection
        .execute_batch("PRAGMA synchronous = OFF")
        .unwrap();
    connection.execute_batch(&fill(sql)).unwrap();
    (folder, connection)
}

fn database(sql: &str) -> Folder {
    open(sql).0
}

fn files(folder: &Folder) -> Vec<(Vec<u8>, String)> {
    let read = |name| (std::fs::read(folder.path().join(&name)).unwrap(), name);
    folder.names().into_iter().map(read).collect()
}

fn copy(folder: &Folder, names: &[&str]) -> Folder {
    let copy = Folder::with(&[]);
    for name in names {
        copy.write(name, std::fs::read(folder.path().join(name)).unwrap());
    }
    copy
}

#[test]
fn the_table_with_grids_is_found_among_others() {
    let folder = database(&format!(
        "CREATE TABLE android_metadata (locale); INSERT INTO android_metadata VALUES ('en_US');
         CREATE TABLE progress (puzzle INTEGER, at); INSERT INTO progress VALUES (1, 1700000000000);
         CREATE TABLE drafts (puzzle); {GAMES} CREATE INDEX by_grid ON games (puzzle); ANALYZE;
         CREATE VIEW endless AS WITH RECURSIVE r(puzzle) AS (SELECT 1 UNION ALL SELECT 1 FROM r)
             SELECT * FROM r;"
    ));
    assert_eq!(summary(&folder, "check db --strict"), (0, 2, 0));
    let report = folder.run("check db --format json").json();
    assert_eq!(report["files"][0]["format"], "sqlite");
    (folder.run("check db --column endless.puzzle")).assert_error("no such table or column");
}

#[test]
fn records_are_in_the_order_of_the_table_whatever_its_indexes() {
    for kind in ["", "WITHOUT ROWID"] {
        let folder = database(&format!(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, note, puzzle) {kind}; CREATE INDEX i ON t (puzzle);
             INSERT INTO t VALUES (1, 'a', '{{C}}'), (2, 'b', '{{P}}'), (3, 'c', '{{O}}');"
        ));
        let report = folder.run("check db --format json").json();
        assert_eq!(report["findings"][0]["record"], 1, "{kind}");
    }
}

#[test]
fn two_tables_that_are_as_likely_need_a_column() {
    let folder = database(
        "CREATE TABLE easy (puzzle, key); INSERT INTO easy VALUES ('{P}', '{S}'), ('{P}', '{S}');
         CREATE TABLE hard (puzzle, key); INSERT INTO hard VALUES ('{C}', '{S}');",
    );
    for command in ["check db", "check db --column puzzle"] {
        folder.run(command).assert_error("easy.puzzle, hard.puzzle");
    }
    for (options, expected) in [
        ("--column easy.puzzle --solution-column easy.key", (0, 2, 0)),
        ("--column HARD.1", (1, 1, 0)),
        ("--column hard", (1, 1, 0)),
    ] {
        assert_eq!(summary(&folder, &format!("check db {options}")), expected);
    }
    (folder.run("check db --column easy.grid")).assert_error("the columns are puzzle, key");
}

#[test]
fn no_other_table_with_puzzle_data_is_dropped_in_silence() {
    for other in [
        "CREATE TABLE saved (board); INSERT INTO saved VALUES ('{O}')",
        "CREATE TABLE keys (solution); INSERT INTO keys VALUES ('{S}')",
        "CREATE TABLE chat (text); INSERT INTO chat VALUES ('Please solve {O} for me')",
        "CREATE TABLE cages (game, total); INSERT INTO cages VALUES (1, 17)",
        &format!(
            "CREATE TABLE late AS {MANY} SELECT iif(n = 2500, '{{O}}', 'none') AS x FROM many"
        ),
    ] {
        let folder = database(&format!("{GAMES} {other}"));
        assert_eq!(summary(&folder, "check db"), (0, 2, 1), "{other}");
    }
    let folder = database(
        "CREATE TABLE keys (solution); INSERT INTO keys VALUES ('{S}');
         CREATE TABLE chat (text); INSERT INTO chat VALUES ('Please solve {C} for me');",
    );
    folder
        .run("check db")
        .assert_error("chat.text may hold the puzzles");
}

#[test]
fn names_never_become_sql() {
    let (folder, connection) = open(
        r#"CREATE TABLE "a"";DROP--.b" ("x""FROM[y]'", "select"); INSERT INTO "a"";DROP--.b" VALUES ('{C}', 1)"#,
    );
    drop(connection);
    std::fs::rename(
        folder.path().join("db"),
        folder.path().join("a?mode=rw#%41"),
    )
    .unwrap();
    for options in ["", r#" --column a";DROP--.b.x"FROM[y]'"#] {
        let command = format!("check a?mode=rw#%41{options}");
        assert_eq!(summary(&folder, &command), (1, 1, 0));
    }
    (folder.run("check a?mode=rw#%41 --column 1)UNION(SELECT"))
        .assert_error("no such table or column");
}

#[test]
fn values_of_any_type_are_judged_and_written_out() {
    let folder = database(&format!(
        "CREATE TABLE t (puzzle NUMERIC, rating); INSERT INTO t VALUES
         ('{{P}}', 1.5), (CAST('{{O}}' AS BLOB), NULL), (NULL, 2), ('{}', 'a,b')",
        PUZZLE.replace('.', "0")
    ));
    let report = folder.run("check db --format json --keep kept").json();
    assert_eq!(report["counts"], json!({"bad-record": 1, "bad-length": 1}));
    assert_eq!(
        folder.read("kept"),
        fill("puzzle,rating\n{P},1.5\n{O},\"\"\n")
    );
}

#[test]
fn a_log_is_read_and_nothing_is_written() {
    let (live, connection) = open(&format!(
        "{GAMES} PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; {FAULT}"
    ));
    assert_eq!(summary(&live, "check db"), (1, 3, 0));
    let crashed = copy(&live, &["db", "db-wal", "db-shm"]);
    let without_index = copy(&live, &["db", "db-wal"]);
    let cut = copy(&live, &["db", "db-wal"]);
    drop(connection);
    for folder in [crashed, without_index, live] {
        let before = files(&folder);
        assert_eq!(summary(&folder, "check db"), (1, 3, 0));
        assert!(files(&folder) == before, "{:?}", folder.names());
    }
    let log = &files(&cut)[1].0;
    cut.write("db-wal", &log[..log.len() - 1]);
    cut.run("check db").assert_error("-wal file is cut off");
}

#[test]
fn an_unfinished_write_is_neither_read_nor_rolled_back() {
    let (live, _connection) = open(&format!(
        "{GAMES} PRAGMA cache_size = 1; BEGIN;
         {MANY} INSERT INTO games SELECT n + 9, '', '{{C}}', '{{S}}' FROM many"
    ));
    let crashed = copy(&live, &["db", "db-journal"]);
    let before = files(&crashed);
    crashed.run("check db").assert_error("-journal");
    assert!(files(&crashed) == before);
}

#[test]
fn a_database_is_read_from_a_pipe_but_no_part_of_one() {
    let folder = database(&format!(
        "{GAMES} {MANY} INSERT INTO games SELECT n + 9, '', '{{P}}', '{{S}}' FROM many"
    ));
    let bytes = files(&folder).remove(0).0;
    let report = pipe(&["check", "--format", "json"], &bytes).json();
    assert_eq!(report["totals"]["records"], 3002);
    for length in [15, 99, 4096, bytes.len() - 4096, bytes.len() - 1] {
        folder.write("cut", &bytes[..length]);
        folder.run("check cut").assert_error("cut off");
    }
    let mut holed = bytes.clone();
    holed[bytes.len() - 8192..][..4096].fill(0);
    pipe(&["check"], holed).assert_error("corrupt");
}

#[test]
fn a_database_without_grids_names_its_columns() {
    let folder = database("CREATE TABLE runs (name, loss); INSERT INTO runs VALUES ('a', 0.5)");
    folder.run("check db").assert_error("runs.name, runs.loss");
}

#[test]
fn a_saved_game_is_its_givens() {
    let folder = database(&format!(
        "CREATE TABLE sudoku (_id, data); INSERT INTO sudoku VALUES (1, '{}'), (2, '{{O}}')",
        super::saved_game(PUZZLE)
    ));
    assert_eq!(summary(&folder, "check db"), (0, 2, 0));
}

#[test]
fn a_database_that_needs_a_choice_fails_no_folder() {
    let source = database(&format!(
        "{GAMES} CREATE TABLE more AS SELECT * FROM games;"
    ));
    let folder = Folder::with(&[("good.txt", "{P}\n")]);
    folder.write("a.db", std::fs::read(source.path().join("db")).unwrap());
    folder.run("check a.db").assert_error("several tables");
    let outcome = folder.run("check --format json .");
    assert_eq!(outcome.status, 0);
    assert_eq!(outcome.json()["warnings"][0]["code"], "unchecked-grids");
}

#[test]
fn a_column_in_a_form_that_is_not_read_is_named() {
    let marks = |cell: u8| (b'1'..=b'9').map(move |symbol| u8::from(cell == symbol));
    let one_hot: Vec<_> = PUZZLE.bytes().flat_map(marks).collect();
    let hex: String = (PUZZLE.replace('.', "0").chars())
        .flat_map(|cell| ['0', cell])
        .collect();
    for (value, name) in [
        (format!("'{one_hot:?}'"), "one-hot"),
        (format!("X'{hex}'"), "raw bytes"),
        (r#"'{"grid": "{P}"}'"#.to_owned(), "JSON objects"),
        (r#"'["{P}", "{O}"]'"#.to_owned(), "lists of grids"),
    ] {
        database(&format!("CREATE TABLE games AS SELECT {value} AS puzzle"))
            .run("check --column puzzle db")
            .assert_error(name);
    }
}
