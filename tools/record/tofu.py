"""OpenTofu in a folder of its own, attached to a provider that can reach only the relay."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import provider, relay

# conda-forge files the provider under Terraform's registry.
PROVIDER_BLOCK = """\
terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "default_tags" {
  type    = map(string)
  default = {}
}

provider "aws" {
  region                  = "eu-west-1"
  skip_metadata_api_check = true
  s3_use_path_style       = true
  max_retries             = 1

  default_tags {
    tags = var.default_tags
  }
}
"""
WITH_TAG = '-var=default_tags={Team="platform"}'
TIMED_OUT = 124


@dataclass(frozen=True)
class Programs:
    tofu: Path
    provider: Path


@dataclass
class Tofu:
    binary: Path
    folder: Path
    environment: dict[str, str]
    relay: relay.Relay

    def run(self, log_name: str, seconds: int, command: str, *arguments: str) -> int:
        """Gives the exit code. The output goes to LOG_NAME.log."""
        line = [str(self.binary), command, "-no-color", "-parallelism=500", *arguments]
        with (self.folder / f"{log_name}.log").open("w") as log:
            try:
                done = subprocess.run(
                    line, cwd=self.folder, env=self.environment, stdout=log, stderr=log, timeout=seconds, check=False
                )
            except subprocess.TimeoutExpired:
                return TIMED_OUT
        return done.returncode

    def show(self, plan: str) -> dict[str, Any]:
        output = subprocess.check_output([self.binary, "show", "-json", plan], cwd=self.folder, env=self.environment)
        shown: dict[str, Any] = json.loads(output)
        return shown


def fresh_folder(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "provider.tf").write_text(PROVIDER_BLOCK)
    return folder


@contextmanager
def attached(programs: Programs, folder: Path, respond: relay.Responder) -> Iterator[Tofu]:
    log = provider.Log()
    with relay.serve(log, respond) as server:
        # Nothing is inherited, so no real key or profile can be found.
        environment = {
            "HOME": str(folder),
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_ENDPOINT_URL": server.url,
            "HTTP_PROXY": server.url,
            "HTTPS_PROXY": server.url,
            "CHECKPOINT_DISABLE": "1",
            # Both programs spend much of their time collecting garbage.
            "GOGC": "300",
        }
        with provider.serve(programs.provider, environment, log) as address:
            yield Tofu(programs.tofu, folder, environment | {"TF_REATTACH_PROVIDERS": address}, server)
    (folder / "provider.log").write_text("".join(log.plain_text))
