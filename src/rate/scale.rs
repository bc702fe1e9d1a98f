//! The scale of Sudoku Explainer 1.2.1: its techniques, and what each is rated.

use std::fmt::{self, Write};
use std::ops::RangeInclusive;

use crate::support::error::{Error, Result};

/// A point on the scale, in tenths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rating(pub u8);

impl Rating {
    pub const MAX: Self = Self(250);

    pub(super) fn plus(self, tenths: usize) -> Self {
        Self(self.0 + tenths as u8)
    }

    /// Whether a puzzle can have it. Direct claiming is never needed, and from 4.5 on a larger
    /// pattern or a longer chain fills most gaps between the techniques.
    fn occurs(self) -> bool {
        let mut needed = Technique::ALL
            .iter()
            .filter(|&&technique| technique != Technique::DirectClaiming);
        matches!(self.0, 45..=54 | 56..=62 | 65..)
            || needed.any(|technique| technique.rating() == self)
    }
}

/// The ratings that pass. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RatingRange {
    least: f64,
    most: f64,
}

impl From<RangeInclusive<f64>> for RatingRange {
    fn from(range: RangeInclusive<f64>) -> Self {
        let (least, most) = range.into_inner();
        Self { least, most }
    }
}

impl RatingRange {
    /// As `--rating` takes it.
    pub fn as_range(self) -> String {
        match self.most {
            f64::INFINITY => format!("{:?}..", self.least),
            most => format!("{:?}..{most:?}", self.least),
        }
    }

    pub fn has(self, rating: Rating) -> bool {
        // A bound may have come through a shorter float, or a sum of tenths.
        const SLACK: f64 = 1e-5;
        (self.least - SLACK..=self.most + SLACK).contains(&rating.into())
    }

    /// The lowest and the highest that a puzzle can have. It is an error if there is none.
    pub fn ends(self) -> Result<(Rating, Rating)> {
        let all = (0..=Rating::MAX.0).map(Rating);
        let mut within = all.filter(|&rating| self.has(rating) && rating.occurs());
        let least = within.next().ok_or_else(|| {
            Error::invalid(format!(
                "no puzzle is rated {self}; widen the range of --rating"
            ))
        })?;
        Ok((least, within.next_back().unwrap_or(least)))
    }
}

/// `4.2`, `6.5 to 9.0` or `at least 7.0`.
impl fmt::Display for RatingRange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { least, most } if least == most => write!(out, "{least:?}"),
            Self {
                least,
                most: f64::INFINITY,
            } => write!(out, "at least {least:?}"),
            Self { least: 0.0, most } => write!(out, "at most {most:?}"),
            Self { least, most } => write!(out, "{least:?} to {most:?}"),
        }
    }
}

impl From<Rating> for f64 {
    fn from(rating: Rating) -> Self {
        Self::from(rating.0) / 10.0
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // There may be millions of these, and `write!` takes several times as long.
        out.write_str(itoa::Buffer::new().format(self.0 / 10))?;
        out.write_char('.')?;
        out.write_char((b'0' + self.0 % 10).into())
    }
}

macro_rules! techniques {
    ($($variant:ident = $tenths:literal, $name:literal;)+) => {
        /// A way to make progress, in the order tried.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Technique { #[default] $($variant,)+ }

        impl Technique {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The rating of its smallest pattern.
            pub const fn rating(self) -> Rating {
                Rating(match self { $(Self::$variant => $tenths,)+ })
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }
        }
    };
}

techniques! {
    NoStep = 0, "no step";
    LastCell = 10, "last cell of a unit";
    BoxSingle = 12, "hidden single in a box";
    LineSingle = 15, "hidden single in a line";
    DirectPointing = 17, "direct pointing";
    DirectClaiming = 19, "direct claiming";
    DirectPair = 20, "direct hidden pair";
    NakedSingle = 23, "naked single";
    DirectTriple = 25, "direct hidden triple";
    Pointing = 26, "pointing";
    Claiming = 28, "claiming";
    NakedPair = 30, "naked pair";
    XWing = 32, "X-wing";
    HiddenPair = 34, "hidden pair";
    NakedTriple = 36, "naked triple";
    Swordfish = 38, "swordfish";
    HiddenTriple = 40, "hidden triple";
    XyWing = 42, "XY-wing";
    XyzWing = 44, "XYZ-wing";
    Rectangle1 = 45, "unique rectangle type 1";
    Rectangle2 = 45, "unique rectangle type 2";
    Rectangle3 = 45, "unique rectangle type 3";
    Rectangle4 = 45, "unique rectangle type 4";
    Loop1 = 46, "unique loop type 1";
    Loop2 = 46, "unique loop type 2";
    Loop3 = 46, "unique loop type 3";
    Loop4 = 46, "unique loop type 4";
    NakedQuad = 50, "naked quad";
    Jellyfish = 52, "jellyfish";
    HiddenQuad = 54, "hidden quad";
    Grave1 = 56, "bivalue universal grave type 1";
    Grave2 = 57, "bivalue universal grave type 2";
    Grave4 = 57, "bivalue universal grave type 4";
    Grave3 = 58, "bivalue universal grave type 3";
    AlignedPair = 62, "aligned pair exclusion";
    XCycle = 65, "X-cycle";
    YCycle = 65, "Y-cycle";
    XChain = 66, "X-chain";
    Cycle = 70, "mixed cycle";
    Chain = 70, "mixed chain";
    AlignedTriple = 75, "aligned triple exclusion";
    Nishio = 75, "Nishio";
    Multiple = 80, "multiple forcing chains";
    Dynamic = 85, "dynamic forcing chains";
    DynamicPlus = 90, "dynamic forcing chains with patterns";
    NestedStatic = 95, "nested static chains";
    NestedMultiple = 100, "nested multiple chains";
    NestedDynamic = 105, "nested dynamic chains";
    NestedTwice = 110, "twice nested chains";
}

impl Technique {
    /// The rating of a chain whose proof has so many nodes. It is 0.1 higher for each of 4, 6, 8,
    /// 12, 16, 24, ... that they exceed by more than 2.
    pub(super) fn rating_with(self, nodes: u32) -> Rating {
        let length = nodes.saturating_sub(3).max(3);
        let power = length.ilog2();
        let half = length >> (power - 1) & 1;
        self.rating().plus((2 * power + half - 3) as usize)
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// How hard a puzzle is, on the scale of Sudoku Explainer 1.2.1. A full grid has 0.0 throughout.
///
/// It prints as `ER/EP/ED`, such as `7.2/1.5/1.2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difficulty {
    pub(crate) rating: Rating,
    pub(crate) first_digit: Rating,
    pub(crate) first_step: Rating,
    pub(crate) hardest: Technique,
}

impl Difficulty {
    /// Before the first step.
    pub(crate) const NONE: Self = Self {
        rating: Rating(0),
        first_digit: Rating(0),
        first_step: Rating(0),
        hardest: Technique::NoStep,
    };

    /// ER, the rating of the hardest step.
    pub fn rating(self) -> f64 {
        self.rating.into()
    }

    /// EP, that of the hardest step up to the first placed digit.
    pub fn first_digit(self) -> f64 {
        self.first_digit.into()
    }

    /// ED, that of the first step.
    pub fn first_step(self) -> f64 {
        self.first_step.into()
    }

    /// The name of the hardest step's technique.
    pub fn technique(self) -> &'static str {
        self.hardest.name()
    }

    pub(super) fn has_placed(self) -> bool {
        self.first_digit > Rating(0)
    }

    pub(super) fn add_step(&mut self, technique: Technique, rating: Rating, places: bool) {
        if rating > self.rating {
            (self.rating, self.hardest) = (rating, technique);
        }
        if self.first_step == Rating(0) {
            self.first_step = rating;
        }
        if places && !self.has_placed() {
            self.first_digit = self.rating;
        }
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}/{}/{}",
            self.rating, self.first_digit, self.first_step
        )
    }
}
