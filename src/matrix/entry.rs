//! One exact number, and how it is written.

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{Pow, Zero};

/// Keeps a few bytes such as `1e999999999` from asking for gigabytes.
const MAX_EXPONENT: u32 = 9999;

const NO_NUMBER: &str = "is no integer, fraction or decimal";

#[derive(Clone, Debug)]
pub(super) struct Entry {
    value: BigRational,
    text: Box<str>,
}

impl Entry {
    /// Reads `-12`, `3/4`, `0.75` or `7.5e-1`. The error completes a sentence about the word.
    pub fn parse(word: &str) -> Result<Self, &'static str> {
        // Typeset matrices have a true minus sign.
        let word = word.replace('−', "-");
        let value = match word.split_once('/') {
            Some((above, below)) => {
                let (above, below) = (decimal(above)?, decimal(below)?);
                if below.is_zero() {
                    return Err("divides by zero");
                }
                above / below
            }
            None => decimal(&word)?,
        };
        let text = if value.is_integer() {
            value.to_string()
        } else {
            word
        }
        .into();
        Ok(Self { value, text })
    }

    pub fn value(&self) -> &BigRational {
        &self.value
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Equal just when the values are, since fractions are kept in lowest terms. Hashing and
    /// comparing the fractions themselves recurses once per term of a continued fraction.
    pub fn key(&self) -> (&BigInt, &BigInt) {
        (self.value.numer(), self.value.denom())
    }
}

impl From<usize> for Entry {
    fn from(number: usize) -> Self {
        Self {
            value: BigInt::from(number).into(),
            text: number.to_string().into(),
        }
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Entry {}

fn decimal(text: &str) -> Result<BigRational, &'static str> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = natural(&[whole, fraction].concat())?;
    let power = natural(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))?;
    if power > BigUint::from(MAX_EXPONENT) {
        return Err("has an exponent of more than four digits");
    }

    let ten = BigInt::from(10);
    let mut value = BigRational::new(digits.into(), Pow::pow(&ten, fraction.len()));
    match (power.is_zero(), exponent.starts_with('-')) {
        (true, _) => {}
        (false, true) => value /= Pow::pow(ten, power),
        (false, false) => value *= Pow::pow(ten, power),
    }
    Ok(if mantissa.starts_with('-') {
        -value
    } else {
        value
    })
}

fn natural(digits: &str) -> Result<BigUint, &'static str> {
    // The library's parser also takes a sign and underscores.
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(NO_NUMBER);
    }
    digits.parse().map_err(|_| NO_NUMBER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_exactly() {
        for (word, value) in [
            ("+007", "7"),
            ("−3", "-3"),
            ("-0", "0"),
            ("6/-4", "-3/2"),
            ("0.1", "1/10"),
            ("-.5", "-1/2"),
            ("5.", "5"),
            ("2.5E-1", "1/4"),
            ("8.000000000000000000e+00", "8"),
            ("1e30", "1000000000000000000000000000000"),
        ] {
            assert_eq!(Entry::parse(word).unwrap().value.to_string(), value);
        }
    }

    #[test]
    fn other_words_are_refused() {
        for word in [
            "", ".", "-", "--1", "1_0", "1.2.3", "1e", "e1", "1/", "1/2/3", "NaN", "1.-2",
        ] {
            assert_eq!(Entry::parse(word), Err(NO_NUMBER), "{word}");
        }
        assert_eq!(Entry::parse("1/0.0"), Err("divides by zero"));
        assert!(Entry::parse("1e10000").unwrap_err().contains("exponent"));
    }
}
