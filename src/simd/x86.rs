//! The x86-64 back ends.

use super::token;

token!(Ssse3, is_x86_feature_detected, "ssse3");
token!(
    Avx2,
    is_x86_feature_detected,
    "avx2",
    "bmi1",
    "bmi2",
    "lzcnt",
    "popcnt"
);
token!(
    Avx512,
    is_x86_feature_detected,
    "avx512f",
    "avx512bw",
    "avx512dq",
    "avx512vl",
    "avx2",
    "bmi1",
    "bmi2",
    "lzcnt",
    "popcnt"
);
