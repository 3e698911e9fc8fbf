//! A denial reads the same however it was escaped, wrapped and saved.

use std::io::Write;

use fastrand::Rng;
use flate2::{Compression, write::GzEncoder};
use serde_json::json;

use super::forms::{denials_in, filled, forms, scan};

const FILLER: &str = "I0304 10:00:00.000001       1 controller.go:12] \"Reconciled\" name=\"é\"\n";

type Envelope = fn(&str, &mut Rng) -> String;

/// These may hold one another.
const ESCAPING: [Envelope; 7] = [
    |text, _| json!({ "level": "error", "error": text, "name": "a" }).to_string(),
    |text, _| json!({ "error": text }).to_string().replace('/', "\\/"),
    |text, _| {
        json!({ "Message": text })
            .to_string()
            .replace('\'', "\\u0027")
    },
    |text, _| {
        format!(
            "E0304 10:00:00.1 1 controller.go:3] \"Reconciler error\" err={} name=\"a\"",
            json!(text)
        )
    },
    |text, _| {
        format!(
            "time=\"2026-03-04T10:00:00Z\" level=error msg={} controller=a",
            json!(text)
        )
    },
    |text, _| {
        format!(
            "b'{}'",
            text.replace('\\', "\\\\")
                .replace('\'', "\\'")
                .replace('\n', "\\n")
        )
    },
    |text, rng| terraform(text, rng),
];

/// These are how a log is finally shown.
const SHOWING: [Envelope; 7] = [
    |text, _| text.to_owned(),
    terraform,
    |text, rng| {
        format!(
            "  - message: '{}'\n    type: Ready",
            wrapped(&text.replace('\'', "''"), "\n      ", rng)
        )
    },
    |text, rng| {
        format!(
            "    message: {}",
            wrapped(&json!(text).to_string(), "\\\n      \\ ", rng)
        )
    },
    |text, rng| wrapped(text, "\n[pod/a/b] 2026-03-04T10:00:00.123Z ", rng),
    |text, rng| wrapped(text, "\r\n", rng),
    |text, _| text.replace('\'', "&#39;").replace('"', "&quot;"),
];

fn terraform(text: &str, rng: &mut Rng) -> String {
    let bar = "\n\u{1b}[31m│\u{1b}[0m \u{1b}[0m";
    format!(
        "\u{1b}[31m╷\u{1b}[0m{bar}\u{1b}[1mError: \u{1b}[0m{}{bar}\n╵",
        wrapped(&text.replace('\n', bar), bar, rng)
    )
}

fn wrapped(text: &str, line_break: &str, rng: &mut Rng) -> String {
    let one_in = rng.usize(1..8);
    text.chars()
        .map(|c| {
            if c == ' ' && rng.usize(..one_in) == 0 {
                line_break.to_owned()
            } else {
                c.to_string()
            }
        })
        .collect()
}

fn saved(text: &str, rng: &mut Rng) -> Vec<u8> {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    match rng.usize(..8) {
        0 => utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        1 => utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        2 => format!("\u{feff}{text}").into(),
        3 => gzipped(text.as_bytes()),
        _ => text.into(),
    }
}

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_denial_reads_the_same_in_any_envelope() {
    let mut rng = Rng::with_seed(7);
    for (message, expected) in forms() {
        for showing in SHOWING {
            let mut text = message.clone();
            for _ in 0..rng.usize(0..=3) {
                text = rng.choice(ESCAPING).unwrap()(&text, &mut rng);
            }
            let log = format!("{FILLER}{}\n{FILLER}", showing(&text, &mut rng));
            assert_eq!(denials_in(&saved(&log, &mut rng)), expected, "{log}");
        }
    }
}

#[test]
fn a_log_with_no_denial_gives_none_in_any_envelope() {
    let mut rng = Rng::with_seed(8);
    let mut lines: Vec<&str> = include_str!("../../fixtures/logs/no-denial.log")
        .lines()
        .collect();
    for _ in 0..60 {
        rng.shuffle(&mut lines);
        let text = rng.choice(ESCAPING).unwrap()(&lines.join("\n"), &mut rng);
        let log = rng.choice(SHOWING).unwrap()(&text, &mut rng);
        assert_eq!(denials_in(&saved(&log, &mut rng)), [""; 0], "{log}");
    }
}

/// Long enough for messages to straddle many of the reader's pieces.
#[test]
fn every_repeat_is_counted_with_or_without_line_breaks() {
    let mut rng = Rng::with_seed(9);
    let message = terraform(
        &filled("$LEAD kms:Sign on resource: $KEY with an explicit deny"),
        &mut rng,
    );
    let log = FILLER.repeat(3_000) + &format!("{}\n", json!(message)).repeat(3_000);
    let denial = filled("explicit-deny | $WHO | kms:Sign | $KEY | -");
    assert_eq!(scan(log.as_bytes()), [(denial.clone(), 3_000, 3_001)]);
    assert_eq!(
        scan(log.replace('\n', " ").as_bytes()),
        [(denial, 3_000, 1)]
    );
}
