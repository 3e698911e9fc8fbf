//! Logs that are not text, too large to hold, or hold what must not be repeated.

use std::io::{self, Read};

use iamready::diagnose::Scanner;
use iamready::model::Origin;

use super::envelopes::gzipped;
use super::{diagnose, refusal, rows};
use crate::support::Sandbox;

#[test]
fn a_denial_is_found_among_bytes_that_are_not_text() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..300_000).map(|_| rng.u8(..)).collect();
    let sandbox = Sandbox::new();
    sandbox.write_bytes(
        "log",
        &[
            b"core ",
            &noise[..],
            b"\n",
            refusal("a/s", "iam:GetRole", "").as_bytes(),
            &noise,
        ]
        .concat(),
    );
    sandbox
        .run("diagnose log")
        .exits(1)
        .says("iam:GetRole")
        .says("of its bytes, which are not text");
}

#[test]
fn utf16_without_a_byte_order_mark_is_named() {
    let log = refusal("a/s", "iam:GetRole", "");
    let bytes: Vec<u8> = log.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sandbox = Sandbox::new();
    sandbox.write_bytes("log", &bytes);
    sandbox
        .run("diagnose log")
        .exits(1)
        .says("without a byte-order mark is; save it as UTF-8");
    sandbox.write_bytes("log", &[b"\xff\xfe", &bytes[..]].concat());
    sandbox.run("diagnose log").exits(1).never_says("Left out");
}

#[test]
fn a_broken_archive_gives_what_it_has_and_says_so() {
    let whole = gzipped(
        (refusal("a/s", "iam:GetRole", "")
            + &(0..50_000).map(|n| format!("{n}\n")).collect::<String>())
            .as_bytes(),
    );
    let sandbox = Sandbox::new();
    sandbox.write_bytes("log.gz", &whole[..whole.len() / 2]);
    sandbox
        .run("diagnose log.gz")
        .exits(1)
        .says("log.gz: its end, which could not be read");
}

#[test]
fn a_line_with_no_spaces_hides_nothing_after_it() {
    let denial = format!(" {}", refusal("a/s", "iam:GetRole", ""));
    let mut scanner = Scanner::new().unwrap();
    scanner
        .read(
            io::repeat(b'a').take(3 << 20).chain(denial.as_bytes()),
            &Origin::file("log"),
        )
        .unwrap();
    assert_eq!(
        scanner.finish().denials[0].denial.action.as_deref(),
        Some("iam:GetRole")
    );
}

#[test]
fn too_many_kinds_are_counted_and_a_new_action_still_gets_in() {
    let log = (0..2_000)
        .map(|n| refusal(&format!("r{n}/s"), "glacier:ListVaults", ""))
        .collect::<String>()
        + &refusal("z/s", "iam:GetRole", "");
    let found = diagnose(&log, "--format json")
        .exits(1)
        .says("1500 more denials")
        .json();
    assert_eq!(
        rows(&found["denials"], "action").split_off(499),
        ["glacier:ListVaults", "iam:GetRole"]
    );
}

#[test]
fn keys_tokens_and_escape_sequences_are_never_echoed() {
    let secrets = [
        "AKIAIOSFODNN7EXAMPLE",
        "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY",
        "eyJhbGciOiJub25lIn0.e30.c2ln",
    ];
    let mut log = "password=hunter2 \u{1b}]0;title\u{7}".to_owned();
    for secret in secrets {
        log += &refusal(
            &format!("a\u{1b}[2J/{secret}"),
            "s3:GetObject",
            &format!("on resource: arn:aws:s3:::b/{secret}?X-Amz-Signature=hunter2"),
        );
        log += &format!("key={secret} pods is forbidden: User \"{secret}\"\n");
    }
    log += "The client 'c' does not have authorization to perform action 'A.B/c/read' over scope '/cut password=hunter2 name='x'\n";
    log += &refusal("a\\u001b[2J\\u009b\u{202e}/s", "s3:PutObject", "");
    for format in ["text", "json", "policy"] {
        let run = diagnose(&log, &format!("--format {format}")).exits(1);
        let forbidden = secrets.into_iter().chain([
            "hunter2", "K7MDENG", "\u{1b}", "u001b", "\u{9b}", "\u{202e}", "[2J",
        ]);
        forbidden.fold(run, |run, text| run.never_says(text));
    }
}

#[test]
fn a_name_from_the_log_cannot_run_in_a_pasted_command() {
    let run = diagnose(
        &refusal("capa/$(touch${IFS}x)&", "ec2:DescribeVpcs", ""),
        "--format json",
    );
    let sandbox = Sandbox::new();
    let commands = rows(&run.json()["fixes"], "command");
    let command = commands
        .iter()
        .find(|command| command.contains("touch"))
        .unwrap();
    let words = sandbox.paste(&command.replacen("iamready", "printf '%s\\n'", 1));
    words.says("\narn:aws:sts::111122223333:assumed-role/capa/$(touch${IFS}x)&\n");
}

#[test]
fn a_missing_or_empty_log_is_not_passed_over_in_silence() {
    let sandbox = Sandbox::new();
    sandbox
        .run("diagnose absent.log")
        .refuses(&["absent.log", "cannot read it"]);
    sandbox.run("diagnose .").refuses(&["pass a log file"]);
    sandbox.run("diagnose").exits(0).says("the log is empty");
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_it_says_how_to_use_it() {
    // Opening this makes a new terminal that nobody types into.
    Sandbox::new()
        .paste("iamready diagnose </dev/ptmx")
        .refuses(&["| iamready diagnose"]);
}
