//! The commands in the README and the docs must print what is shown there.

use crate::support::{root, run};

/// Runs each `$ sudokulint` line of the `console` blocks. The line of throughput varies, and is left out.
#[test]
fn the_examples_print_what_the_manual_shows() {
    let pages = std::fs::read_dir(root().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let steady = |text: &str| {
        text.lines()
            .filter(|line| !line.starts_with("Speed "))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let mut count = 0;
    for page in pages.chain([root().join("README.md")]) {
        let text = std::fs::read_to_string(&page).unwrap();
        let blocks = text
            .split("```console")
            .skip(1)
            .map(|block| block.split_once("\n```").unwrap().0);
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let arguments = shlex::split(command).unwrap();
            assert_eq!(arguments[0], "sudokulint", "{}", page.display());
            let outcome = run(&arguments[1..]
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>());
            assert_eq!(
                steady(&(outcome.stdout + &outcome.stderr)),
                steady(shown),
                "{}: {command}",
                page.display()
            );
            count += 1;
        }
    }
    assert!(count >= 5);
}
