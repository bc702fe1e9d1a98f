//! The table of options. What only says how to print, such as `--format`, is the command's own.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::Job::{self, *};
use super::table::options;
use super::values::{Bytes, Field, Limit, Size};
use super::{Added, ColumnChoice, Definition, Ignored, InputFormat, Match, Parts, Style};
use crate::generate::GenerateMode;
use crate::grid::{Kind, NamedRules, Symmetry};
use crate::rate::RatingRange;
use crate::simd::Backend;
use crate::solve::DEFAULT_BUDGET;

const ALL: &[Job] = &[
    Check, Export, Split, CheckEach, Solve, Canon, Score, Grade, Bench, Generate,
];
const THREADED: &[Job] = &[
    Check, Export, Split, CheckEach, Solve, Canon, Score, Bench, Generate,
];
const READERS: &[Job] = &[Check, Export, Split, CheckEach, Solve, Canon, Score, Bench];
const WARNERS: &[Job] = &[Check, Export, Split, CheckEach, Solve, Canon, Score];
const CHECKERS: &[Job] = &[Check, Export, CheckEach];
const REPORTERS: &[Job] = &[Check, Export, Split];
const WITH_SOLUTIONS: &[Job] = &[Check, Export, Split, CheckEach];
const OF_CORPUS: &[Job] = &[Check, Export];

impl Definition {
    /// Data in memory comes only from Python.
    pub fn is_flag(&self) -> bool {
        self.heading != "Data in memory"
    }

    /// Whether a file of settings may have it.
    pub(super) fn is_key(&self) -> bool {
        self.is_flag() && self.jobs.contains(&Check) && self.heading != "Settings"
    }

    /// The others say only where settings come from, how fast a run is, and where and how fully its
    /// results are written.
    pub(super) fn decides_results(&self) -> bool {
        !matches!(self.heading, "Run" | "Settings")
            && !matches!(
                self.name,
                "max_findings" | "report" | "keep" | "reject" | "output"
            )
    }
}

options! {
    "Grid" {
        /// Which units may not hold a symbol twice
        kind: Kind = Kind::default(), "KIND" => ALL;
        /// The order: rows, columns and symbols; with `mixed`, each record has its own
        size: Option<Size>, "N|mixed" => ALL;
        /// Boxes of R rows by C columns [default: the squarest, with R <= C]
        box_size as "box": Option<(usize, usize)>, "RxC" => ALL;
        /// The symbols, as a string (0123456789ABCDEF) or a range (2..10)
        symbols: Option<String>, "SYMBOLS" => ALL;
        /// The mark of a blank cell
        blank: Option<String>, "MARK" => ALL;
        /// Variant rules: diagonal, windoku, percent, disjoint, anti-knight, anti-king, non-consecutive
        rules: NamedRules, "LIST" => ALL;
        /// Jigsaw regions for all records, as one label a cell
        regions: Option<String>, "MAP" => ALL;
    }
    "Input" {
        /// How the input holds its records
        input_format: InputFormat = InputFormat::Auto, "FORMAT" => READERS;
        /// The puzzles' column: a name, a dotted JSON path or a position from 1
        column: Option<String>, "COLUMN" => READERS;
        /// The solutions' column, like --column; `none` leaves them unchecked
        solution_column: ColumnChoice, "COLUMN" => WITH_SOLUTIONS;
        /// The column of each record's jigsaw regions; `none` turns it off [default: detected]
        regions_column: ColumnChoice, "COLUMN" => READERS;
        /// The column of each record's cages, like --regions-column
        cages_column: ColumnChoice, "COLUMN" => READERS;
        /// The column of those cages' sums, like --regions-column
        sums_column: ColumnChoice, "COLUMN" => READERS;
        /// The column of the names of each record's rules, like --regions-column
        rules_column: ColumnChoice, "COLUMN" => READERS;
        /// Solutions in a second file, record by record
        solutions: Option<PathBuf>, "FILE" => REPORTERS;
        /// The column that holds the answers: of --predictions, or else of PATH
        prediction_column: Option<String>, "COLUMN" => &[Score];
        /// Join answers to puzzles by this column; `none` goes by position [default: one named like id]
        id_column: ColumnChoice, "COLUMN" => &[Score];
        /// Let a field of text, or of chat turns, stand for the grid within it
        extract: bool => READERS;
        /// The answer is the first group of the last match; includes --extract
        extract_pattern: Option<String>, "REGEX" => &[Check, Export, Split, CheckEach, Score, Grade];
        /// In folders, read the files that match instead of the usual data files; repeatable
        glob: Vec<String>, "PATTERN" => READERS;
        /// Put back the zeros that a spreadsheet or pandas has dropped from the start of a puzzle
        restore_zeros: bool => READERS;
        /// Accept an input without records
        allow_empty: bool => READERS;
    }
    "Data in memory" {
        /// How the puzzles' column writes its grids
        style: Option<Style>, "STYLE" => READERS;
        /// How the solutions' column writes its grids
        solution_style: Option<Style>, "STYLE" => WITH_SOLUTIONS;
        /// What the cells of cages are counted from: 0 or 1
        first_index: Option<usize>, "N" => READERS;
    }
    "Checks" {
        /// Require every cell to be filled
        complete: bool => CHECKERS;
        /// Require a solution
        solvable: bool => CHECKERS;
        /// Require exactly one solution
        unique_solution: bool => CHECKERS;
        /// Require exactly one solution, and no clue that can go
        minimal: bool => CHECKERS;
        /// Rate each puzzle, and report how many have each rating; includes --unique-solution
        rate: bool => CHECKERS;
        /// The difficulty that each puzzle must have, on the scale of Sudoku Explainer, such as 6.5..9.0
        rating: Option<RatingRange>, "MIN..MAX" => &[Check, Export, CheckEach, Generate];
        /// The symmetry that the pattern of clues must have
        symmetry: Option<Symmetry>, "KIND" => &[Check, Export, CheckEach, Generate];
        /// Steps of search, and of rating, for each record before it is `undecided`
        budget: u64 = DEFAULT_BUDGET, "N" => &[Check, Export, Split, CheckEach, Solve, Canon];
        /// Require that no record repeats, within all PATHs together
        duplicates: bool => OF_CORPUS;
        /// Require that no record is in this collection; repeatable
        against: Vec<PathBuf>, "PATH" => OF_CORPUS;
        /// What counts as the same: the cells, their isomorphs or isotopes, their main class, or the solution or its isomorphs [default: isomorphic]
        match_level as "match": Option<Match>, "LEVEL" => &[Check, Export, Split, CheckEach, Canon];
        /// The clues that each record must have; the range is inclusive
        clues: Option<RangeInclusive<usize>>, "N|MIN..MAX" => &[Check, Export, CheckEach, Generate];
        /// Require so many records, in all PATHs together
        expect_records: Option<u64>, "N" => OF_CORPUS;
        /// Report a hash of all the puzzles, whatever their order, format and notation
        fingerprint: bool => OF_CORPUS;
        /// Require this fingerprint
        expect_fingerprint: Option<String>, "HEX" => OF_CORPUS;
        /// Exit with 2 if there is a warning
        strict: bool => WARNERS;
        /// Leave out this warning, or in `check` this finding; repeatable
        ignore: Ignored, "CODE" => WARNERS;
    }
    "Output" {
        /// Also write a report, by extension: txt, json, csv, xml (JUnit), md, html; repeatable
        report: Vec<PathBuf>, "FILE" => REPORTERS;
        /// Findings to list; all are counted [default: 20 in text, 1000 elsewhere]
        max_findings: Option<Limit>, "N|all" => REPORTERS;
        /// Write the records that pass to this file
        keep: Option<PathBuf>, "FILE" => &[Check];
        /// Write the records that fail, or that go to no part, to this file
        reject: Option<PathBuf>, "FILE" => &[Check, Split];
        /// Stop after the first record that fails
        fail_fast: bool => &[Check];
        /// Write a row for each answer to this file: JSON Lines for .jsonl, and else CSV
        results: Option<PathBuf>, "FILE" => &[Score];
        /// Also give the figures for each value of this column, or of @clues or @rating, for up to 1,000 values
        group_by: Option<String>, "COLUMN" => &[Check, Export, Score];
    }
    "Records" {
        /// Full grids; those with cells blanked; puzzles with one solution; those with no spare clue
        mode: GenerateMode = GenerateMode::default(), "MODE" => &[Generate];
        /// Write CSV with the columns puzzle and solution
        with_solutions: bool => &[Generate];
        /// Plant a conflict in each record with this chance, from 0 to 1, and print how many
        corrupt: Option<f64>, "RATE" => &[Generate];
        /// Write to this file, which appears whole or not at all
        output: Option<PathBuf>, "FILE" => &[Export, Split, Generate];
        /// Columns to add: clues, codes, solution, solutions, canonical, rating
        add: Vec<Added>, "LIST" => &[Export];
        /// The parts and their shares, as train=0.8,test=0.2
        parts: Option<Parts>, "NAME=SHARE,..." => &[Split];
        /// Another seed gives another split
        seed: u64 = 0, "N" => &[Split];
    }
    "Settings" {
        /// Check each corpus of sudokulint.toml, or of pyproject.toml, here or in a folder above
        all: bool => &[Check];
        /// Take the settings from this file; without a PATH, it includes --all
        config: Option<PathBuf>, "FILE" => &[Check];
    }
    "Run" {
        /// Worker threads; 0, the default, is one for each core
        threads: usize, "N" => THREADED;
        /// scalar, ssse3, avx2, avx512 or neon [default: the fastest that the CPU has]
        backend: Backend, "NAME" => READERS;
        /// Read files instead of mapping them
        no_mmap: bool => READERS;
        /// Bytes that matching may hold before it spills to temporary files
        memory: Bytes = "1G", "SIZE" => OF_CORPUS;
    }
}
