"""Writes the Azure plans in fixtures/terraform, or with --module a plan of Azure/terraform-azurerm-aks."""

import argparse
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .stand_in import stand_in

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures/terraform"
PROVIDERS = ["azuread", "azurerm", "null", "random", "time", "tls"]


@dataclass(frozen=True)
class Plan:
    name: str
    folder: str
    variable: str | None = None
    is_saved: bool = False


PLANS = [
    Plan("aci-connector", "aci-connector"),
    Plan("aks-private-plan", "aks-private", is_saved=True),
    Plan("aks-private-broken", "aks-private", "broken=true", is_saved=True),
    Plan("aks-landing-zone-plan", "aks-landing-zone"),
    Plan("aks-landing-zone-by-id", "aks-landing-zone", "by_id=true"),
]


def add_providers(root: Path) -> None:
    """conda-forge files the providers under Terraform's registry."""
    for folder in {file.parent for file in root.rglob("*.tf")}:
        source = "".join(file.read_text() for file in folder.glob("*.tf"))
        used = [name for name in PROVIDERS if f'"{name}_' in source]
        lines = "".join(f'    {name} = {{ source = "registry.terraform.io/hashicorp/{name}" }}\n' for name in used)
        (folder / "versions.tf").write_text(f"terraform {{\n  required_providers {{\n{lines}  }}\n}}\n")
    (root / "providers.tf").write_text('provider "azurerm" {\n  features {}\n}\n')


def add_module(checkout: Path, folder: Path) -> None:
    """conda-forge has no azapi provider. The module uses it only to update versions and DNS settings afterwards."""
    folder.mkdir()
    for file in checkout.glob("*.tf"):
        source = re.sub(r'(?ms)^resource "azapi_.*?^}$', "", file.read_text())
        (folder / file.name).write_text(re.sub(r"(?m)^ *depends_on = \[azapi_.*\n", "", source))


def write(plan: Plan, options: argparse.Namespace, work: Path, environment: dict[str, str]) -> None:
    def tofu(*arguments: str | Path) -> bytes:
        command = [options.tofu.resolve(), *arguments]
        return subprocess.run(command, cwd=work, env=environment, check=True, stdout=subprocess.PIPE).stdout

    shutil.copytree(options.sources / plan.folder, work)
    if options.module:
        add_module(options.module, work / "aks")
    add_providers(work)
    tofu("init", *(f"-plugin-dir={folder.resolve()}" for folder in options.plugins))
    tofu("plan", "-input=false", "-out=plan", *([f"-var={plan.variable}"] if plan.variable else []))
    (options.out / f"{plan.name}.json").write_bytes(tofu("show", "-json", "plan"))
    if plan.is_saved:
        shutil.copy(work / "plan", options.out / f"{plan.name}.tfplan")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tofu", type=Path)
    parser.add_argument("plugins", type=Path, nargs="+", help="folders of providers")
    parser.add_argument("--module", type=Path, help="a checkout of the module")
    parser.add_argument("--sources", type=Path, default=FIXTURES)
    parser.add_argument("--out", type=Path, default=FIXTURES)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, stand_in(Path(scratch)) as azure:
        environment = azure | {"HOME": scratch, "PATH": "/usr/bin:/bin", "CHECKPOINT_DISABLE": "1"}
        for plan in [Plan("aks-module", "aks-module", is_saved=True)] if options.module else PLANS:
            write(plan, options, Path(scratch, plan.name), environment)


if __name__ == "__main__":
    main()
