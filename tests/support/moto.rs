//! moto's server and the AWS CLI, from the virtual environment that `make interop` sets up.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use super::tools::tool;
use super::{Run, Sandbox};

pub struct Moto {
    server: Child,
    pub url: String,
}

impl Moto {
    pub fn start() -> Self {
        let address = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap();
        let mut command = Command::new(tool("moto_server"));
        command
            .args(["-H", "127.0.0.1", "-p", &address.port().to_string()])
            .env("AWS_EC2_METADATA_DISABLED", "true");
        let mut moto = Self {
            server: command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
            url: format!("http://{address}"),
        };
        while TcpStream::connect(address).is_err() {
            assert!(
                moto.server.try_wait().unwrap().is_none(),
                "moto_server ended"
            );
            std::thread::sleep(Duration::from_millis(100));
        }
        moto
    }

    pub fn sandbox(&self) -> Sandbox {
        Sandbox::new()
            .env("AWS_ENDPOINT_URL", &self.url)
            .env("AWS_REGION", "eu-west-1")
            .env("AWS_DEFAULT_REGION", "eu-west-1")
    }

    /// Runs the AWS CLI in a sandbox, with arguments that are split at spaces.
    pub fn aws(&self, sandbox: &Sandbox, line: &str) -> Value {
        let run = Run::of(
            sandbox
                .program(tool("aws"))
                .args(["--endpoint-url", &self.url])
                .args(line.split_whitespace()),
        )
        .exits(0);
        if run.stdout.is_empty() {
            Value::Null
        } else {
            run.json()
        }
    }
}

impl Drop for Moto {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
