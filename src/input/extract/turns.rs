//! Chats: which turn is the prompt, and which the reply.
//!
//! ```text
//! [{"role": "user", "content": "..."}, {"role": "assistant", "content": "..."}]
//! [{"from": "human", "value": "..."}, {"from": "gpt", "value": "..."}]
//! <|im_start|>user ... <|im_start|>assistant ...
//! ```

use bumpalo::Bump;

use super::TextRole;
use super::literal::{first_object, is_text_in_parts, member, parts, quoted, value_of};
use crate::input::notation::{Defect, Value};
use crate::input::text::is_among;

/// The keys of a turn's speaker and of its text.
pub(crate) const KEYS: [(&str, &str); 2] = [("role", "content"), ("from", "value")];

const USERS: &str = "user human";
const MODELS: &str = "assistant gpt model ai bot";

/// What opens the reply, in a chat that a template has made one text of.
const REPLY_STARTS: [&str; 7] = [
    "<|im_start|>assistant",
    "<|start_header_id|>assistant",
    "<|assistant|>",
    "<｜Assistant｜>",
    "<start_of_turn>model",
    "[/INST]",
    "### Response:",
];

fn speaker(turn: &[u8]) -> Option<&[u8]> {
    KEYS.iter().find_map(|(key, _)| quoted(member(turn, key)?))
}

/// Whether the text is a list of turns.
pub(crate) fn is_chat(text: &[u8]) -> bool {
    first_object(text).and_then(speaker).is_some()
}

/// Whether it is a chat, of either kind, in which the model has had its turn.
pub(crate) fn has_reply(text: &[u8]) -> bool {
    match is_chat(text) {
        true => turn(text, TextRole::Reply).is_some(),
        false => {
            split_at_reply(text).is_some_and(|(_, reply)| reply.iter().any(u8::is_ascii_digit))
        }
    }
}

/// The chat whose speakers and texts are in two lists, as a column store has them.
pub(crate) fn joined(speakers: &[u8], texts: &[u8]) -> Vec<u8> {
    let turns = parts(speakers).zip(parts(texts));
    let turns = turns
        .map(|(speaker, text)| [b"{\"role\":", speaker, b",\"content\":", text, b"}"].concat());
    [b"[", &turns.collect::<Vec<_>>().join(&b',')[..], b"]"].concat()
}

/// The part of a value that plays this role.
pub(super) fn choose<'a>(
    value: Value<'a>,
    role: TextRole,
    arena: &'a Bump,
) -> Result<Value<'a>, Defect> {
    let text = value.text();
    Ok(match (role, &value) {
        (_, Value::Other([b'{', ..])) => value_of(text, arena),
        _ if is_chat(text) => value_of(
            turn(text, role).ok_or(Defect::NoGrid(match role {
                TextRole::Prompt => "no turn of the user",
                TextRole::Reply | TextRole::ReplyAfterPrompt => "no turn of the model at its end",
            }))?,
            arena,
        ),
        (_, Value::List(list)) if is_text_in_parts(list) => value_of(list, arena),
        (TextRole::Prompt, _) => {
            split_at_reply(text).map_or(value, |(prompt, _)| Value::Text(prompt))
        }
        (TextRole::ReplyAfterPrompt, _) => {
            split_at_reply(text).map_or(value, |(_, reply)| Value::Text(reply))
        }
        (TextRole::Reply, _) => value,
    })
}

fn turn(chat: &[u8], role: TextRole) -> Option<&[u8]> {
    let (mut prompt, mut reply) = (None, None);
    for turn in parts(chat) {
        let speaker = speaker(turn).unwrap_or_default();
        if is_among(USERS, speaker) {
            (prompt, reply) = (Some(turn), None);
        } else if is_among(MODELS, speaker) {
            reply = Some(turn);
        }
    }
    if role == TextRole::Prompt {
        prompt
    } else {
        reply
    }
}

fn split_at_reply(text: &[u8]) -> Option<(&[u8], &[u8])> {
    memchr::memrchr3_iter(b'<', b'/', b'#', text).find_map(|place| {
        // Lists are full of brackets, so `[/INST]` is looked for by its slash.
        let (prompt, rest) = text.split_at(place.checked_sub(usize::from(text[place] == b'/'))?);
        let reply = (REPLY_STARTS.iter()).find_map(|start| rest.strip_prefix(start.as_bytes()))?;
        Some((prompt, reply))
    })
}
