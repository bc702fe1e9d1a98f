//! `sudokulint solve`.

use clap::Args;

use super::Status;
use super::answers::{self, AnswerArgs};
use crate::check::Question;
use crate::solve::DEFAULT_BUDGET;
use crate::support::error::Result;

#[derive(Args)]
pub(super) struct SolveArgs {
    /// Print the number of solutions instead, counting up to LIMIT
    #[arg(long, value_name = "LIMIT", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Search steps for each record before it is `undecided`
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BUDGET)]
    budget: u64,
    #[command(flatten)]
    common: AnswerArgs,
}

pub(super) fn run(
    SolveArgs {
        count,
        budget,
        common,
    }: SolveArgs,
) -> Result<Status> {
    answers::run(
        count.map_or(Question::Solution { budget }, |limit| Question::Count {
            limit,
            budget,
        }),
        common,
    )
}
