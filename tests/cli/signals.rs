//! Signals end a run with a message, status 2 and no unfinished file, unless they are ignored.

use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM, c_int, sighandler_t};

use crate::samples::{Folder, fill};
use crate::support::{Outcome, command};

const SIGNALS: [c_int; 3] = [SIGINT, SIGTERM, SIGHUP];

/// Sets the signal's action for the child, since the tests may have inherited any.
fn spawn(command: &mut Command, signal: c_int, action: sighandler_t) -> Child {
    // SAFETY: `signal` is safe to call between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, action);
            Ok(())
        })
    };
    command.spawn().unwrap()
}

fn send(signal: c_int, child: &Child) {
    // SAFETY: the call takes no pointer, and the child has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, signal) }, 0);
}

/// A run that has spilled, has drafts of two outputs, and waits for more input.
fn unfinished_run(folder: &Folder, signal: c_int, action: sighandler_t) -> Child {
    let arguments = "check --duplicates --match exact --memory 1M --keep k --reject r";
    let mut command = command(folder.path(), &Vec::from_iter(arguments.split(' ')));
    let mut child = spawn(command.env("TMPDIR", folder.path()), signal, action);
    let (stdin, records) = (
        child.stdin.as_mut().unwrap(),
        fill(&"{P}\n".repeat(150_000)),
    );
    stdin.write_all(records.as_bytes()).unwrap();
    assert!(folder.names().len() >= 2, "{:?}", folder.names());
    child
}

#[test]
fn a_signal_ends_a_run_that_waits_for_input() {
    for signal in SIGNALS {
        let folder = Folder::with(&[]);
        let mut child = unfinished_run(&folder, signal, SIG_DFL);
        let _open_pipe = child.stdin.take();
        send(signal, &child);
        let outcome = Outcome::from(child.wait_with_output().unwrap());
        assert_eq!(
            (outcome.status, &*outcome.stderr),
            (2, "error: interrupted\n")
        );
        assert_eq!(folder.names(), [""; 0]);
    }
}

#[test]
fn an_input_that_ctrl_c_cuts_short_gets_no_verdict() {
    let folder = Folder::with(&[]);
    let child = unfinished_run(&folder, SIGINT, SIG_DFL);
    send(SIGINT, &child);
    let outcome = Outcome::from(child.wait_with_output().unwrap());
    outcome.assert_error("interrupted");
    assert_eq!((outcome.stdout, folder.names()), (String::new(), vec![]));
}

#[test]
fn a_signal_ends_a_run_whose_output_and_errors_nobody_reads() {
    let folder = Folder::with(&[("a.txt", &"{P}\n".repeat(20_000))]);
    let (mut reader, writer) = io::pipe().unwrap();
    let mut command = command(folder.path(), &["solve", "a.txt"]);
    command.stdout(writer.try_clone().unwrap()).stderr(writer);
    let mut child = spawn(&mut command, SIGTERM, SIG_DFL);
    reader.read_exact(&mut [0]).unwrap();
    send(SIGTERM, &child);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    for signal in SIGNALS {
        let folder = Folder::with(&[]);
        let child = unfinished_run(&folder, signal, SIG_IGN);
        send(signal, &child);
        let outcome = Outcome::from(child.wait_with_output().unwrap());
        assert_eq!(outcome.status, 1, "{}", outcome.stderr);
        assert_eq!(folder.read("k"), fill("{P}\n"));
    }
}
