//! `sudokulint completions`

use crate::support::run;

/// Every command, with the long options that its help lists.
fn commands() -> Vec<(String, Vec<String>)> {
    let help = run(&["--help"]).stdout;
    let lines = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let lines = lines
        .take_while(|line| !line.is_empty())
        .filter(|line| !line.starts_with("   "));
    let names = lines.filter_map(|line| line.split_whitespace().next());
    let with_options = |name: &str| {
        let help = run(&[name, "--help"]).stdout;
        let lines = help
            .lines()
            .filter(|line| line.starts_with("  -") || line.starts_with("      --"));
        let options = lines.filter_map(|line| line.split_once("--")?.1.split([' ', '[']).next());
        (name.to_string(), options.map(String::from).collect())
    };
    let commands: Vec<(_, Vec<_>)> = names
        .filter(|&name| name != "help")
        .map(with_options)
        .collect();
    assert!(
        commands
            .iter()
            .any(|(name, options)| name == "check" && options.len() > 20)
    );
    commands
}

#[test]
fn every_shell_completes_every_command_and_option() {
    let commands = commands();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = run(&["completions", shell]);
        assert_eq!((script.status, script.stderr.as_str()), (0, ""));
        for (name, options) in &commands {
            for word in options.iter().chain([name]) {
                assert!(script.stdout.contains(word), "no {word} for {shell}");
            }
        }
    }
}

#[test]
fn the_manual_has_each_option_under_its_command() {
    let manual = run(&["completions", "man"]).stdout.replace("\\-", "-");
    assert_eq!(manual.matches("\n.TH ").count(), 1);
    assert!(manual.contains("Exit status"));
    for (name, options) in commands() {
        let heading = format!("\"SUDOKULINT {}\"", name.to_uppercase());
        let section = manual
            .split("\n.SH ")
            .find(|section| section.starts_with(&heading));
        let section = section.expect(&heading);
        for option in options {
            assert!(
                section.contains(&format!("\\fB--{option}\\fR")),
                "no --{option} for {name}"
            );
        }
    }
}

#[test]
fn an_unknown_shell_is_an_error_that_names_the_known() {
    run(&["completions", "tcsh"]).assert_error("zsh");
}
