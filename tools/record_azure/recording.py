"""Plans, applies and destroys one configuration, and writes its plans and truth.json."""

import gzip
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

from record import truth
from record.tofu import Programs

from . import provider, proxy
from .calls import CLIENT, MANAGER, SUBSCRIPTION, TENANT, operation_of
from .cloud import Cloud, Exchange

# conda-forge files the provider under Terraform's registry.
PROVIDER_BLOCK = """\
terraform {
  required_providers {
    azurerm = { source = "registry.terraform.io/hashicorp/azurerm" }
  }
}

provider "azurerm" {
  resource_provider_registrations = "none"
  features {}
}
"""
PHASES = {
    "plan": ["plan", "-out=plan"],
    "apply": ["apply", "plan"],
    "destroy-plan": ["plan", "-destroy", "-out=destroy-plan"],
    "destroy": ["apply", "destroy-plan"],
}
PHASE_SECONDS = 900


def environment_for(work: Path, proxy_url: str, certificate: Path) -> dict[str, str]:
    """Nothing is inherited, so no real sign-in can be found."""
    return {
        "HOME": str(work),
        "HTTP_PROXY": proxy_url,
        "HTTPS_PROXY": proxy_url,
        "SSL_CERT_FILE": str(certificate),
        "ARM_METADATA_HOSTNAME": MANAGER,
        "ARM_SUBSCRIPTION_ID": SUBSCRIPTION,
        "ARM_TENANT_ID": TENANT,
        "ARM_CLIENT_ID": CLIENT,
        "ARM_CLIENT_SECRET": "dummy",
        "ARM_USE_CLI": "false",
        "ARM_USE_MSI": "false",
        "ARM_USE_OIDC": "false",
        "ARM_PROVIDER_ENHANCED_VALIDATION": "false",
        "GO_AZURE_SDK_SKIP_POLLING_DELAY": "true",
        "CHECKPOINT_DISABLE": "1",
        "GOGC": "300",
    }


def run(tofu: Path, work: Path, environment: dict[str, str], phase: str) -> None:
    command, *arguments = PHASES[phase]
    line = [str(tofu), command, "-no-color", "-input=false", "-parallelism=1", *arguments]
    log_path = work / f"{phase}.log"
    with log_path.open("w") as log:
        done = subprocess.run(
            line, cwd=work, env=environment, stdout=log, stderr=log, timeout=PHASE_SECONDS, check=False
        )
    if done.returncode:
        raise RuntimeError(f"{phase} failed; see {log_path}")
    if command == "plan":
        shown = subprocess.check_output([tofu, "show", "-json", phase], cwd=work, env=environment)
        (work / f"{phase}.json.gz").write_bytes(gzip.compress(shown, mtime=0))


def summarize(tape: dict[str, list[Exchange]], log: provider.Log) -> dict[str, Any]:
    phases: dict[str, set[str]] = {phase: set() for phase in tape}
    types: dict[str, dict[str, dict[str, set[str]]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(set)))
    paths: dict[str, set[str]] = defaultdict(set)
    unnamed: set[str] = set()
    for phase, exchanges in tape.items():
        for exchange in exchanges:
            call = exchange.call
            if operation := operation_of(call):
                phases[phase].add(operation)
                types[log.type_at(exchange.time)][phase]["actions"].add(operation)
                paths[operation].add(call.path)
            else:
                unnamed.add(f"{call.method} {call.host}{call.path}")
    return {"phases": phases, "types": types, "paths": paths, "without_operation": unnamed}


def record(programs: Programs, folder: Path, work: Path) -> None:
    """Leaves `folder` as it was unless every phase succeeds."""
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    (work / "provider.tf").write_text(PROVIDER_BLOCK)
    shutil.copy(folder / "main.tf", work)
    cloud, log, certificate = Cloud(), provider.Log(), proxy.make_certificate(work)
    tape: dict[str, list[Exchange]] = {}
    try:
        with proxy.serve(cloud, certificate) as url:
            environment = environment_for(work, url, certificate)
            for phase in PHASES:
                start = len(cloud.exchanges)
                # A new process each time, as in real use: its caches would hide look-ups of vaults and accounts.
                with provider.serve(programs.provider, environment, log) as address:
                    run(programs.tofu, work, environment | {"TF_REATTACH_PROVIDERS": address}, phase)
                tape[phase] = cloud.exchanges[start:]
    finally:
        (work / "provider.log").write_text("".join(log.plain_text))
        lines = (f"{each.status} {each.call.method} {each.call.host}{each.call.path}\n" for each in cloud.exchanges)
        (work / "calls.log").write_text("".join(lines))
    for plan in work.glob("*.json.gz"):
        shutil.copy(plan, folder)
    truth.write(folder / "truth.json", {"name": folder.name} | summarize(tape, log))
