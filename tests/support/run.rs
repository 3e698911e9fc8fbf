//! Running the program in a folder of its own, with an environment that leads only to loopback.

use std::collections::BTreeSet;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{fs, thread};

use serde_json::Value;

/// An endpoint that hangs up on everyone, for runs that are not given a fake cloud.
static DEAD_END: LazyLock<String> = LazyLock::new(|| {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().for_each(drop));
    url
});

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The YAML blocks of one of the repository's pages.
pub fn yaml_examples(page: &str) -> Vec<String> {
    let text = fs::read_to_string(repository(page)).unwrap();
    let blocks = text.split("```yaml\n").skip(1);
    blocks
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect()
}

pub struct Sandbox {
    folder: tempfile::TempDir,
    env: Vec<(String, Option<String>)>,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().display().to_string();
        Self {
            folder,
            env: Vec::new(),
        }
        .env("HOME", &home)
        .env("AWS_EC2_METADATA_DISABLED", "true")
        .env("AWS_ACCESS_KEY_ID", "AKIADUMMY")
        .env("AWS_SECRET_ACCESS_KEY", "dummy-secret")
        .env("AWS_ENDPOINT_URL", &DEAD_END)
    }

    /// With the repository's `fixtures/` in it.
    pub fn with_fixtures() -> Self {
        let sandbox = Self::new();
        std::os::unix::fs::symlink(repository("fixtures"), sandbox.path("fixtures")).unwrap();
        sandbox
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.to_owned(), Some(value.to_owned())));
        self
    }

    pub fn without_env(mut self, name: &str) -> Self {
        self.env.push((name.to_owned(), None));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl ToString) -> &Self {
        self.write_bytes(name, content.to_string().as_bytes())
    }

    pub fn write_bytes(&self, name: &str, content: &[u8]) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    /// Copies a file of `fixtures/` in, under its own name.
    pub fn fixture(&self, path: &str) -> &Self {
        self.write_bytes(
            path.rsplit('/').next().unwrap(),
            &fs::read(repository("fixtures").join(path)).unwrap(),
        )
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Any program, in this folder and environment.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> assert_cmd::Command {
        self.command(program).into()
    }

    /// The same, for a test that holds the process.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> std::process::Command {
        let mut command = std::process::Command::new(program);
        command.current_dir(self.folder.path()).env_clear();
        for (name, value) in &self.env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// Runs iamready with arguments that are split at spaces.
    pub fn run(&self, line: &str) -> Run {
        self.run_args(&line.split_whitespace().collect::<Vec<_>>(), "")
    }

    pub fn run_args(&self, args: &[&str], stdin: &str) -> Run {
        Run::of(
            self.program(env!("CARGO_BIN_EXE_iamready"))
                .args(args)
                .write_stdin(stdin),
        )
    }

    /// Runs a command that iamready printed, as a shell would.
    pub fn paste(&self, command: &str) -> Run {
        let script = format!("iamready() {{ \"$PROGRAM\" \"$@\"; }}; {command}");
        Run::of(
            self.program("/bin/bash")
                .env("PROGRAM", env!("CARGO_BIN_EXE_iamready"))
                .args(["-c", &script]),
        )
    }

    /// Runs a check for its JSON report.
    pub fn report(&self, line: &str) -> Run {
        self.run(&format!("{line} --format json"))
    }

    /// A check of these inputs passes once it is given what `policy --missing` prints.
    #[track_caller]
    pub fn passes_with_missing_policy(&self, inputs: &str) {
        let fix = self.run(&format!("policy {inputs} --missing")).exits(0);
        self.write("fix.json", fix.stdout)
            .report(&format!("check {inputs} --against fix.json"))
            .exits(0);
    }
}

impl Run {
    pub fn of(command: &mut assert_cmd::Command) -> Self {
        Self::ended(command.output().unwrap())
    }

    pub fn ended(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let run = Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        };
        assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
        run
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        let shown = if self.stdout.contains("iamready.report/") {
            format!("{:#?}", self.gaps())
        } else {
            self.stdout.clone()
        };
        assert_eq!(self.code, code, "\n{shown}\n{}", self.stderr);
        self
    }

    /// Exit 2, nothing on stdout, and an error that holds each phrase.
    #[track_caller]
    pub fn refuses(self, phrases: &[&str]) -> Self {
        let run = self.exits(2);
        assert_eq!(run.stdout, "");
        phrases.iter().for_each(|phrase| {
            assert!(
                run.stderr.contains(phrase),
                "no `{phrase}` in: {}",
                run.stderr
            )
        });
        run
    }

    /// The phrase is on stdout or stderr.
    #[track_caller]
    pub fn says(self, phrase: &str) -> Self {
        assert!(
            self.stdout.contains(phrase) || self.stderr.contains(phrase),
            "no `{phrase}` in:\n{:.6000}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, phrase: &str) -> Self {
        assert!(
            !self.stdout.contains(phrase) && !self.stderr.contains(phrase),
            "`{phrase}` in:\n{:.6000}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    pub fn findings(&self) -> Vec<Value> {
        self.json()["findings"].as_array().unwrap().clone()
    }

    /// Each finding that is not allowed, as "IDENTITY ACTION VERDICT CAUSE", sorted and without repeats.
    pub fn gaps(&self) -> Vec<String> {
        let gaps = self
            .findings()
            .into_iter()
            .filter(|finding| finding["verdict"] != "allowed");
        let line = |finding: Value| {
            ["identity", "action", "verdict", "cause"]
                .map(|field| finding[field].as_str().unwrap_or("-").to_owned())
                .join(" ")
        };
        gaps.map(line)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}
