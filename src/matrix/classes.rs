//! The classes that a square matrix belongs to.

use std::collections::{HashMap, HashSet};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::One;

use super::Matrix;
use crate::grid::squarest_box_rows;
use crate::support::error::{Error, Result};
use crate::support::names::named_enum;

named_enum! {
    /// A class of square matrices of order n.
    pub enum MatrixClass {
        /// All entries are different numbers.
        Distinct = "distinct",
        /// Distinct, and all rows have one sum.
        RowSum = "row-sum",
        /// Distinct, and all columns have one sum.
        ColumnSum = "column-sum",
        /// Distinct, and all rows and columns have one sum.
        WeakMagic = "weak-magic",
        /// Weakly magic, and both main diagonals have that sum too.
        Magic = "magic",
        /// Magic, with the entries 1 to n².
        NormalMagic = "normal-magic",
        /// Magic, with consecutive integers as entries.
        ConsecutiveMagic = "consecutive-magic",
        /// Every row holds the same n different numbers.
        RowLatin = "row-latin",
        /// Every column holds the same n different numbers.
        ColumnLatin = "column-latin",
        /// Both row-Latin and column-Latin.
        Latin = "latin",
        /// Latin, with no repeat in the squarest boxes, which are at least 2×2.
        Sudoku = "sudoku",
    }
}

/// What [`Matrix::classify`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Classification {
    classes: Vec<MatrixClass>,
    sum: Option<String>,
}

impl Classification {
    /// Every class that the matrix belongs to, in the order of [`MatrixClass`].
    pub fn classes(&self) -> &[MatrixClass] {
        &self.classes
    }

    /// The common sum of a `row-sum` or `column-sum` matrix, in lowest terms: `15` or `-3/2`.
    pub fn sum(&self) -> Option<&str> {
        self.sum.as_deref()
    }
}

impl Matrix {
    /// Names every class that this matrix belongs to.
    ///
    /// # Errors
    /// When it is not square.
    pub fn classify(&self) -> Result<Classification> {
        let (rows, order) = (self.rows(), self.columns);
        if rows != order {
            return Err(Error::invalid(format!(
                "the matrix is {rows}x{order}, but only a square matrix has classes"
            )));
        }
        let (labels, different) = self.labels();
        let (mut classes, sum) = if different == order * order {
            self.sum_classes()
        } else {
            (Vec::new(), None)
        };
        if different == order {
            classes.extend(latin_classes(&labels, order));
        }
        Ok(Classification { classes, sum })
    }

    /// A number per entry that equal entries share, and how many such numbers there are.
    fn labels(&self) -> (Vec<usize>, usize) {
        let mut seen = HashMap::new();
        let labels = self.entries.iter().map(|entry| {
            let next = seen.len();
            *seen.entry(entry.key()).or_insert(next)
        });
        (labels.collect(), seen.len())
    }

    /// The classes and the sum of a square matrix whose entries are distinct.
    fn sum_classes(&self) -> (Vec<MatrixClass>, Option<String>) {
        let order = self.columns;
        let sum = |start: usize, step: usize| -> BigRational {
            (0..order)
                .map(|k| self.entries[start + k * step].value())
                .sum()
        };
        let row_sum = common((0..order).map(|row| sum(row * order, 1)));
        let column_sum = common((0..order).map(|column| sum(column, order)));
        // Rows and columns share out the same total, so their sums agree when both exist.
        let weak_magic = row_sum.is_some() && column_sum.is_some();
        let magic = weak_magic
            && common([sum(0, 1), sum(0, order + 1), sum(order - 1, order - 1)]).is_some();
        let run_start = self.run_start().filter(|_| magic);
        let classes = holding([
            (MatrixClass::Distinct, true),
            (MatrixClass::RowSum, row_sum.is_some()),
            (MatrixClass::ColumnSum, column_sum.is_some()),
            (MatrixClass::WeakMagic, weak_magic),
            (MatrixClass::Magic, magic),
            (
                MatrixClass::NormalMagic,
                run_start.is_some_and(BigInt::is_one),
            ),
            (MatrixClass::ConsecutiveMagic, run_start.is_some()),
        ]);
        (classes, row_sum.or(column_sum).map(|sum| sum.to_string()))
    }

    /// The least of these distinct entries, if they are consecutive integers.
    fn run_start(&self) -> Option<&BigInt> {
        let values = || self.entries.iter().map(|entry| entry.value());
        let least = values().map(BigRational::numer).min()?;
        let greatest = values().map(BigRational::numer).max()?;
        let consecutive = greatest - least == BigInt::from(self.entries.len() - 1);
        (consecutive && values().all(BigRational::is_integer)).then_some(least)
    }
}

fn common(sums: impl IntoIterator<Item = BigRational>) -> Option<BigRational> {
    let mut sums = sums.into_iter();
    let first = sums.next()?;
    sums.all(|sum| sum.numer() == first.numer() && sum.denom() == first.denom())
        .then_some(first)
}

/// The classes of a square of `order` different labels. Unlike a grid, it may exceed order 255.
fn latin_classes(labels: &[usize], order: usize) -> Vec<MatrixClass> {
    let no_repeat_in = |height: usize, width: usize| {
        let mut seen = HashSet::new();
        (labels.iter().enumerate()).all(|(index, label)| {
            seen.insert((index / order / height, index % order / width, label))
        })
    };
    let (rows, columns) = (no_repeat_in(1, order), no_repeat_in(order, 1));
    let boxes = squarest_box_rows(order).is_some_and(|height| no_repeat_in(height, order / height));
    holding([
        (MatrixClass::RowLatin, rows),
        (MatrixClass::ColumnLatin, columns),
        (MatrixClass::Latin, rows && columns),
        (MatrixClass::Sudoku, rows && columns && boxes),
    ])
}

fn holding<const N: usize>(verdicts: [(MatrixClass, bool); N]) -> Vec<MatrixClass> {
    (verdicts.into_iter())
        .filter_map(|(class, holds)| holds.then_some(class))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAGIC: &str = "distinct row-sum column-sum weak-magic magic";

    fn describe(text: &str) -> String {
        let found = text.parse::<Matrix>().unwrap().classify().unwrap();
        let names = found.classes().iter().map(|class| class.name());
        names.chain(found.sum()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_class_is_told_from_its_neighbours() {
        for (text, classes) in [
            ("1 2; 3 4", "distinct"),
            ("1 4; 2 3", "distinct row-sum 5"),
            ("1 2; 4 3", "distinct column-sum 5"),
            (
                "3 5 7; 8 1 6; 4 9 2",
                "distinct row-sum column-sum weak-magic 15",
            ),
            // One diagonal has the sum, and then the other.
            (
                "2 4 9; 6 8 1; 7 3 5",
                "distinct row-sum column-sum weak-magic 15",
            ),
            (
                "9 4 2; 1 8 6; 5 3 7",
                "distinct row-sum column-sum weak-magic 15",
            ),
            ("5 5; 5 5", ""),
            ("1 2; 3 1", ""),
            ("1 2; 1 2", "row-latin"),
            ("1 1; 2 2", "column-latin"),
            ("1/2 7; 7.0 0.5", "row-latin column-latin latin"),
            (
                "1 2 3 4; 2 3 4 1; 3 4 1 2; 4 1 2 3",
                "row-latin column-latin latin",
            ),
            (
                "1 2 3 4; 3 4 1 2; 2 1 4 3; 4 3 2 1",
                "row-latin column-latin latin sudoku",
            ),
        ] {
            assert_eq!(describe(text), classes, "{text}");
        }
        for (text, rest) in [
            ("8 1 6; 3 5 7; 4 9 2", "normal-magic consecutive-magic 15"),
            ("3 -4 1; -2 0 2; -1 4 -3", "consecutive-magic 0"),
            ("16 2 12; 6 10 14; 8 18 4", "30"),
            ("8.5 1.5 6.5; 3.5 5.5 7.5; 4.5 9.5 2.5", "33/2"),
            ("8/11 1/11 6/11; 3/11 5/11 7/11; 4/11 9/11 2/11", "15/11"),
            (
                "1",
                "normal-magic consecutive-magic row-latin column-latin latin 1",
            ),
        ] {
            assert_eq!(describe(text), format!("{MAGIC} {rest}"), "{text}");
        }
    }

    #[test]
    fn sums_neither_round_nor_overflow() {
        assert_eq!(describe("0.1 0.2; 0.3 0"), "distinct row-sum 3/10");
        assert_eq!(describe("1e40 1; 3 1e40"), "");
        assert_eq!(
            describe("1e40 1; 3 1.0000000000000000000000000000000000000001e40"),
            "distinct"
        );
        // Equal modulo 2^128.
        assert_eq!(
            describe("340282366920938463463374607431768211457 4; 2 3"),
            "distinct"
        );
    }

    #[test]
    fn eight_arrangements_of_one_to_nine_are_normal_magic() {
        fn count(matrix: &mut Matrix, fixed: usize) -> usize {
            if fixed == matrix.entries.len() {
                let found = matrix.classify().unwrap();
                return found.classes().contains(&MatrixClass::NormalMagic).into();
            }
            let choices = (fixed..matrix.entries.len()).map(|other| {
                matrix.entries.swap(fixed, other);
                let found = count(matrix, fixed + 1);
                matrix.entries.swap(fixed, other);
                found
            });
            choices.sum()
        }
        assert_eq!(count(&mut Matrix::consecutive(3, 3, None).unwrap(), 0), 8);
    }
}
