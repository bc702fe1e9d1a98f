//! The `sudokulint` command.

fn main() {}
