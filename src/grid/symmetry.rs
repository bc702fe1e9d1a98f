//! Symmetries of the pattern of clues.

use crate::support::names::named_enum;

named_enum! {
    /// A symmetry of the pattern of clues. Their symbols play no part.
    pub enum Symmetry {
        /// A half turn.
        Rotational = "rotational",
        /// A quarter turn.
        Quarter = "quarter",
        /// A reflection, from left to right or from top to bottom.
        Mirror = "mirror",
        /// A reflection in either diagonal.
        Diagonal = "diagonal",
        /// Any of the others.
        Any = "any",
    }
}

/// A way to lay a square on itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    HalfTurn,
    QuarterTurn,
    LeftToRight,
    TopToBottom,
    MainDiagonal,
    OtherDiagonal,
}

impl Symmetry {
    /// A pattern has the symmetry if one of these keeps it.
    pub(crate) fn motions(self) -> &'static [Motion] {
        use Motion::*;
        match self {
            Self::Rotational => &[HalfTurn],
            Self::Quarter => &[QuarterTurn],
            Self::Mirror => &[LeftToRight, TopToBottom],
            Self::Diagonal => &[MainDiagonal, OtherDiagonal],
            // What a quarter turn keeps, a half turn keeps too.
            Self::Any => &[
                HalfTurn,
                LeftToRight,
                TopToBottom,
                MainDiagonal,
                OtherDiagonal,
            ],
        }
    }
}

impl Motion {
    pub fn name(self) -> &'static str {
        match self {
            Self::HalfTurn => "a half turn",
            Self::QuarterTurn => "a quarter turn",
            Self::LeftToRight => "a mirror from left to right",
            Self::TopToBottom => "a mirror from top to bottom",
            Self::MainDiagonal => "a mirror in the main diagonal",
            Self::OtherDiagonal => "a mirror in the other diagonal",
        }
    }

    /// The cell that each one is taken to.
    pub fn images(self, order: usize) -> Vec<usize> {
        let image = |cell: usize| {
            let (row, column, last) = (cell / order, cell % order, order - 1);
            let (row, column) = match self {
                Self::HalfTurn => (last - row, last - column),
                Self::QuarterTurn => (column, last - row),
                Self::LeftToRight => (row, last - column),
                Self::TopToBottom => (last - row, column),
                Self::MainDiagonal => (column, row),
                Self::OtherDiagonal => (last - column, last - row),
            };
            row * order + column
        };
        (0..order * order).map(image).collect()
    }
}
