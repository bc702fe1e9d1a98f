//! The AArch64 back end.

use super::token;

token!(Neon, is_aarch64_feature_detected, "neon");
