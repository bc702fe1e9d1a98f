//! No file of `src/input` imports itself by way of others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::root;

type Module = Vec<String>;

/// The code of each module, without its tests.
fn modules(folder: &Path, parent: &Module, all: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let module = parent
            .iter()
            .cloned()
            .chain((name != "mod").then(|| name.to_owned()))
            .collect();
        if path.is_dir() {
            modules(&path, &module, all);
        } else if name != "tests" {
            let code = std::fs::read_to_string(&path).unwrap();
            all.insert(module, code.split("mod tests {").next().unwrap().to_owned());
        }
    }
}

/// `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn paths(tree: &str) -> Vec<Module> {
    let (mut paths, mut path, mut depths) = (Vec::new(), Vec::new(), vec![0]);
    for part in tree.split_inclusive(['{', '}', ',']) {
        path.extend(
            part.split(|mark: char| !mark.is_alphanumeric() && mark != '_')
                .filter(|word| !word.is_empty())
                .map(String::from),
        );
        if part.ends_with('{') {
            depths.push(path.len());
            continue;
        }
        paths.extend((path.len() > *depths.last().unwrap()).then(|| path.clone()));
        depths.pop_if(|_| part.ends_with('}'));
        path.truncate(*depths.last().unwrap());
    }
    paths
}

#[test]
fn input_has_no_circle_of_imports() {
    let mut all = BTreeMap::new();
    modules(
        &root().join("src/input"),
        &vec!["input".to_owned()],
        &mut all,
    );
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, code) in &all {
        let starts = [
            "\nuse ",
            "\npub use ",
            "\npub(crate) use ",
            "\npub(super) use ",
        ];
        let trees = starts
            .iter()
            .flat_map(|start| code.split(start).skip(1))
            .map(|rest| rest.split(';').next().unwrap());
        for path in trees.flat_map(paths) {
            let mut target = module.clone();
            for step in path {
                match &*step {
                    "crate" => target.clear(),
                    "super" => drop(target.pop()),
                    _ => target.push(step),
                }
            }
            let found = (1..=target.len())
                .rev()
                .find_map(|length| all.get_key_value(&target[..length]));
            imports.entry(module).or_default().extend(
                found
                    .map(|(other, _)| other)
                    .filter(|other| *other != module),
            );
        }
    }
    assert!(imports.values().flatten().count() > all.len());
    // Takes away the modules that import none of those that are left.
    while let Some(&module) = imports
        .iter()
        .find(|(_, used)| !used.iter().any(|other| imports.contains_key(other)))
        .map(|(module, _)| module)
    {
        imports.remove(module);
    }
    assert!(
        imports.is_empty(),
        "these are in a circle, or import one: {:?}",
        imports.keys()
    );
}
