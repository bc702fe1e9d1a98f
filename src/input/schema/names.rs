//! What the name of a field says about it. Nested names are dotted: `meta.puzzle`, `cages.1.sum`.

use std::sync::LazyLock;

use memchr::memmem::Finder;

pub(crate) use crate::input::text::is_among;
use crate::input::variant::{Names, RuleRole, is_rule_name, switch_state};

/// How surely a name says what its field is. Less is surer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Exact,
    Usual,
    Unknown,
}

// The usual names give a field its role.
const PUZZLES: &str = "puzzles quizzes quiz question questions input inputs board grid sudoku problem square latin_square";
const SOLUTIONS: &str =
    "solution solutions answer answers output outputs solved label labels target";
const PREDICTIONS: &str = "prediction predictions predicted pred";
// In training data these hold the key.
const REPLIES: &str = "response completion";

// Several answers to one puzzle.
const ANSWER_LISTS: &str = "responses completions generations predictions outputs samples answers choices candidates attempts resps";
// With `--extract`, these have the puzzle in their text.
const PROMPTS: &str =
    "prompt prompts instruction question problem query input messages conversation conversations";

// Best first. A batch's own `id` stands beside the `custom_id` that it was given.
const IDS: &str = "custom_id puzzle_id question_id problem_id task_id doc_id example_id instance_id item_id id uid uuid qid idx key";

// These parts of names give no role. They only raise a doubt about the field that has it.
const PUZZLE_HINTS: &str =
    "puzzle quiz question input problem prompt given clue hint unsolved initial start mask cage";
// An answer may have these too: `userGrid`, `final_board`, `submission`.
const GRID_HINTS: &str = "board grid mission";
const PREDICTION_HINTS: &str =
    "pred generat respon resps complet output answer guess attempt reply";

const KEY_HINTS: &str = "solution correct target label key";
const KEYS: &str = "truth gold expected reference";
// Words that only say what form a value has.
const FORMS: &str = "text grid board content message raw str string value json";

// Matched against the last word of a name, as in `killer_cages`. So are the names of the variants.
const RULES: &str = "cages regions sums rules ruleset variant variants constraints dots";

// A field whose name ends in one of these has rules if its value names a variant.
const KINDS: &str = "type kind mode category tags variant";

// Variants whose names mean other things too: within a value, as in `9 x 9` and `top 10 percent`,
// and also in a field's name, as in `pos_x` and `hyper.rate`.
const AMBIGUOUS_IN_VALUES: &str = "x percent king";
const AMBIGUOUS_IN_NAMES: &str = "x percent hyper disjoint irregular";

// The record's order.
const SIZES: &str = "size grid_size board_size puzzle_size gridsize boardsize";

// Matched against any word of a name.
const COUNTS: &str = "n num number count total";
const METADATA: &str = "id name title version hash sha md config stdout stderr agent judge feedback method strategy source author url license date time created timestamp \
    difficulty level category type split status reason error note notes comment description system instruction instructions role";

// Only as the last word: `model` is a name, but `model_output` is not.
const MAKERS: &str = "model solver llm";

// Only as the first word: `gpt-4o`, `Llama3_70b`.
const MODELS: &str =
    "gpt chatgpt claude gemini gemma llama qwen mistral mixtral deepseek grok phi kimi";

// What a run writes in place of an answer, as the first word: `ERROR`, `timeout after 60 s`.
const FAILURES: &str = "error timeout timed failed failure exception refused";

// What a judge says of an answer.
const PRAISE: &str = "right correct pass passed ok yes success solved valid";
const BLAME: &str = "wrong incorrect fail failed no failure unsolved invalid error timeout";
const JUDGMENTS: &str = "verdict judgment judgement grade outcome";

// Matched against any word. A solver's working lists cells too, but is neither a puzzle nor an answer.
const WORKING: &str = "step steps counts trace moves actions fill history log empty reasoning thinking thoughts rationale explanation";

fn last_step(name: &str) -> &str {
    name.rsplit('.')
        .next()
        .unwrap_or(name)
        .trim_matches([' ', '#', '*'])
}

/// `killerCages` has two, as `killer_cages` has.
pub(crate) fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_one_word = |left: &u8, right: &u8| {
        left.is_ascii_alphabetic()
            && right.is_ascii_alphabetic()
            && (left.is_ascii_uppercase() || right.is_ascii_lowercase())
    };
    let parts = name.as_bytes().chunk_by(is_one_word);
    parts
        .filter(|part| part[0].is_ascii_alphabetic())
        .filter_map(|word| str::from_utf8(word).ok())
}

fn has_part(parts: &str, name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    parts.split(' ').any(|part| name.contains(part))
}

fn rank(name: &str, exact: &str, usual: &str) -> Rank {
    match last_step(name) {
        step if is_among(exact, step) => Rank::Exact,
        step if is_among(usual, step) => Rank::Usual,
        _ => Rank::Unknown,
    }
}

pub(crate) fn as_puzzle(name: &str) -> Rank {
    rank(name, "puzzle", PUZZLES)
}

pub(crate) fn as_solution(name: &str) -> Rank {
    rank(name, "solution", SOLUTIONS)
}

pub(crate) fn as_prediction(name: &str) -> Rank {
    rank(name, PREDICTIONS, SOLUTIONS).min(rank(name, REPLIES, SOLUTIONS))
}

/// Whether the field cannot be an answer key.
pub(super) fn is_prediction(name: &str) -> bool {
    is_among(PREDICTIONS, last_step(name))
}

pub(super) fn hints_at_key(name: &str) -> bool {
    (as_solution(name) != Rank::Unknown && !last_step(name).starts_with("output"))
        || has_part(KEY_HINTS, name)
        || is_key(name)
}

/// Whether the field can only be an answer key.
pub(super) fn is_key(name: &str) -> bool {
    has_part(KEYS, name)
}

pub(crate) fn is_known(name: &str) -> bool {
    as_puzzle(name).min(as_prediction(name)) != Rank::Unknown
}

/// The place of the name among those of ids. `puzzleId` is `puzzle_id`.
pub(super) fn as_id(name: &str) -> Option<usize> {
    let name = words(last_step(name)).collect::<Vec<_>>().join("_");
    IDS.split(' ').position(|id| id.eq_ignore_ascii_case(&name))
}

/// `messages.role` for `messages.list.element.role`, as Parquet has it.
pub(super) fn without_list_steps(name: &str) -> String {
    name.replace(".list.element", "").replace(".list.item", "")
}

pub(super) fn is_list_of_answers(name: &str) -> bool {
    is_among(ANSWER_LISTS, last_step(name)) || is_reply(name)
}

/// `prompt` and `user_prompt`, and `messages.content` in a column store. Not `system_prompt`.
pub(crate) fn is_prompt(name: &str) -> bool {
    let plain = without_list_steps(name);
    let mut words = words(&plain).filter(|word| !is_among(FORMS, word));
    words
        .next_back()
        .is_some_and(|word| is_among(PROMPTS, word))
        && !has_part("system", name)
}

/// Whether the name says that the field has a solution or an answer.
pub(super) fn is_reply(name: &str) -> bool {
    as_prediction(name) != Rank::Unknown
}

/// Whether the grids with blanks in such a field are a solver's, rather than the puzzle.
pub(crate) fn may_be_reply(name: &str) -> bool {
    is_list_of_answers(name) || hints_at_prediction(name) || is_working(name) || is_model(name)
}

/// Whether a table's header may have the name for a column of prose.
pub(crate) fn is_for_prose(name: &str) -> bool {
    name.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
        && (is_prompt(name) || hints_at_prediction(name) || name == "text")
}

pub(super) fn is_size(name: &str) -> bool {
    is_among(SIZES, last_step(name))
}

/// Whether even a short value may be puzzle data under this name.
pub(crate) fn is_telling(name: &str) -> bool {
    is_known(name) || is_kind(name) || rules_field(name).or(grid_field(name)).is_some()
}

fn is_kind(name: &str) -> bool {
    words(last_step(name))
        .next_back()
        .is_some_and(|word| is_among(KINDS, word))
        && !has_part("sym", name)
}

/// Whether a value tells of rules, though its name alone does not: `type: killer`, `hyper: true`, or
/// cages within JSON.
pub(super) fn tells_of_rules(name: &str, text: &[u8]) -> bool {
    let names_variant = || {
        let text = String::from_utf8_lossy(text);
        words(&text).any(|word| is_rule_name(word) && !is_among(AMBIGUOUS_IN_VALUES, word))
            || (text.len() > 1 && Names::read(text.as_bytes(), false).are_variants())
            || has_part("x-sudoku sudoku-x", &text)
    };
    let is_on = || switch_state(text) == Some(true) && as_rules(name) == Some(RuleRole::Switch);
    is_json_with_cages(text) || is_on() || (is_kind(name) && names_variant())
}

pub(super) fn is_json_with_cages(text: &[u8]) -> bool {
    matches!(text, [b'{' | b'[', ..]) && mentions_cages(text)
}

pub(super) fn mentions_cages(text: &[u8]) -> bool {
    static CAGE: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("cage"));
    let is_word = |start: usize| start == 0 || !text[start - 1].is_ascii_alphabetic();
    CAGE.find_iter(text).any(is_word)
}

pub(super) fn hints_at_puzzle(name: &str) -> bool {
    hints_at_question(name) || has_part(GRID_HINTS, last_step(name))
}

pub(super) fn hints_at_question(name: &str) -> bool {
    has_part(PUZZLE_HINTS, last_step(name))
}

/// `model_output` and `generated_text`, but neither `generated_at` nor `output_path`.
pub(super) fn hints_at_prediction(name: &str) -> bool {
    let head = words(name).rfind(|word| !is_among(FORMS, word));
    head.is_some_and(|word| has_part(PREDICTION_HINTS, word)) && !is_metadata(name)
}

fn starts_with_one_of(known: &str, text: &str) -> bool {
    words(text).next().is_some_and(|word| is_among(known, word))
}

/// Such a field has the model's answers, even if it gave none.
pub(super) fn is_model(name: &str) -> bool {
    starts_with_one_of(MODELS, last_step(name))
}

pub(super) fn is_failure(text: &[u8]) -> bool {
    starts_with_one_of(FAILURES, &String::from_utf8_lossy(text))
}

/// `right` and `failed`. If all have failed, they may stand in place of the answers, unless the name says otherwise.
pub(super) fn are_verdicts<'a>(name: &str, texts: impl Iterator<Item = &'a [u8]>) -> bool {
    let texts: Vec<_> = texts.map(String::from_utf8_lossy).collect();
    let is_judgment = words(name).any(|word| is_among(JUDGMENTS, word));
    // `A` or `B+`, under `grade`.
    let is_mark = |text: &str| is_judgment && text.len() <= 2;
    (texts.iter())
        .all(|text| is_among(PRAISE, &**text) || is_among(BLAME, &**text) || is_mark(text))
        && (is_judgment || texts.iter().any(|text| is_among(PRAISE, &**text)))
}

pub(crate) fn is_metadata(name: &str) -> bool {
    let step = last_step(name);
    words(step).any(|word| is_among(METADATA, word))
        || words(step)
            .next_back()
            .is_some_and(|word| is_among(MAKERS, word))
}

pub(crate) fn is_working(name: &str) -> bool {
    words(name).any(|word| is_among(WORKING, word)) && !is_known(name) && !hints_at_puzzle(name)
}

/// `meta` for `meta.puzzle`.
pub(super) fn parent(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(parent, _)| parent)
}

/// The name up to each of its steps, with the rest.
fn prefixes(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let inner = name
        .match_indices('.')
        .map(|(dot, _)| (&name[..dot], &name[dot + 1..]));
    inner.chain([(name, "")])
}

/// The field named for rules that this one is, or is a part of: `cages` for `cages.1.sum`.
pub(crate) fn rules_field(name: &str) -> Option<&str> {
    let is_rules = |step| {
        let is_parity = matches!(Vec::from_iter(words(step))[..], [kind, cells] if is_among("even odd", kind) && is_among("cells", cells));
        (is_parity
            || words(step).next_back().is_some_and(|word| {
                is_among(RULES, word) || (is_rule_name(word) && !is_among(AMBIGUOUS_IN_NAMES, word))
            }))
            && !words(step).any(|word| is_among(COUNTS, word))
    };
    // `groups.1.sum` is a cage's, whatever its list is called.
    let is_sum = |rest: &str| {
        rest.split_once('.')
            .is_some_and(|(place, last)| place.parse::<u32>().is_ok() && last == "sum")
    };
    prefixes(name)
        .find(|(prefix, rest)| is_rules(last_step(prefix)) || is_sum(rest))
        .map(|(prefix, _)| prefix)
}

/// The role that a field of rules gets by its name. `num_cages` is a count.
pub(crate) fn as_rules(name: &str) -> Option<RuleRole> {
    let name = without_list_steps(name);
    let (step, parent) = (last_step(&name), last_step(parent(&name)));
    let own = Vec::from_iter(words(step));
    let last_word = |step| words(step).next_back().unwrap_or_default();
    let parents = [
        last_word(last_step(self::parent(self::parent(&name)))),
        last_word(parent),
    ];
    let role = RuleRole::of_name(step, &own, parents)?;
    let is_other = |word: &&str| is_among(COUNTS, word) || is_among("sym symmetry symmetric", word);
    (!own
        .iter()
        .chain(&Vec::from_iter(words(parent)))
        .any(is_other))
    .then_some(role)
}

/// Whether the field may name a variant, as `type` does, or describe it, as `ruleset` does.
pub(super) fn may_speak_of_rules(name: &str) -> bool {
    is_kind(name) || is_among("ruleset rules", last_step(name))
}

/// The field named for grids that this one is a cell of: `puzzle` for `puzzle.r1c1`, and `grid` for
/// `grid.1.2.value`.
pub(crate) fn grid_field(name: &str) -> Option<&str> {
    let is_cell = |(prefix, rest): &(&str, &str)| {
        let step = rest.split('.').next().unwrap_or_default();
        (is_known(prefix) || hints_at_puzzle(prefix))
            && step.contains(|mark: char| mark.is_ascii_digit())
    };
    prefixes(name).find(is_cell).map(|(prefix, _)| prefix)
}

/// Whether a word names a difficulty or a split.
pub(crate) fn is_level(word: &str) -> bool {
    const LEVELS: &str = "very super easy medium hard expert evil extreme normal simple beginner intermediate \
        advanced difficult moderate insane master diabolical fiendish tough train test val valid validation dev";
    is_among(LEVELS, word)
}
