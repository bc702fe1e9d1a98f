//! Writes out the JSON Schema of `sudokulint.toml`. `SNAPSHOTS=overwrite cargo test schema` renews it.

use serde_json::{Map, Value, json};

use super::{Arity, Definition, OPTIONS};

fn one_value(option: &Definition) -> Value {
    let choices = (option.choices)();
    match option.placeholder {
        None => json!({"type": "boolean"}),
        _ if !choices.is_empty() => json!({"enum": choices}),
        Some("N") => json!({"type": "integer", "minimum": 0}),
        Some("N|mixed") => {
            json!({"anyOf": [{"type": "integer", "minimum": 1}, {"const": "mixed"}]})
        }
        Some("N|all") => json!({"anyOf": [{"type": "integer", "minimum": 0}, {"const": "all"}]}),
        Some("COLUMN" | "MARK" | "SIZE" | "N|MIN..MAX") => json!({"type": ["string", "integer"]}),
        Some("MIN..MAX") => json!({"type": ["string", "number"]}),
        Some("HEX") => json!({"type": "string", "pattern": "^[0-9a-fA-F]{64}$"}),
        Some(_) => json!({"type": "string"}),
    }
}

fn one_or_more(one: &Value, least: usize) -> Value {
    json!({"anyOf": [one, {"type": "array", "items": one, "minItems": least}]})
}

#[test]
fn the_schema_of_settings_is_that_of_the_table() {
    let (mut definitions, mut keys) = (Map::new(), Map::new());
    for option in OPTIONS.iter().filter(|option| option.is_key()) {
        let mut schema = match option.arity {
            Arity::Many => one_or_more(&one_value(option), 0),
            _ => one_value(option),
        };
        schema["description"] = option.help.into();
        definitions.insert(option.flag(), schema);
        keys.insert(
            option.flag(),
            json!({"$ref": format!("#/definitions/{}", option.flag())}),
        );
    }
    let table = |key: &str, value: Value| {
        let mut keys = keys.clone();
        keys.insert(key.into(), value);
        json!({"type": "object", "properties": keys, "additionalProperties": false})
    };
    let mut paths = one_or_more(&json!({"type": "string", "minLength": 1}), 1);
    paths["description"] = "Files and folders, relative to this file".into();
    let mut corpus = table("paths", paths);
    corpus["required"] = json!(["paths"]);
    let mut schema = table("corpus", json!({"type": "array", "items": corpus}));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "sudokulint.toml, or [tool.sudokulint] in pyproject.toml".into();
    schema["definitions"] = definitions.into();
    let file = snapbox::file!["../../docs/settings.schema.json": Text];
    snapbox::assert_data_eq!(format!("{schema:#}\n"), file.raw());
}
