//! Arrays: one-hot, floats, pairs and strings.
