"""The life of one configuration: create it, add a tag to everything, and destroy it."""

import gzip
import json
import shutil
from importlib.metadata import version
from pathlib import Path
from typing import Any

from . import emulator, tape, tofu, truth
from .gaps import Gaps

# Each plan's file, the phases that make and apply it, and its arguments.
STEPS = [
    ("plan", "plan", "apply", []),
    ("update-plan", "replan", "update", [tofu.WITH_TAG]),
    ("destroy-plan", "destroy-plan", "destroy", [tofu.WITH_TAG, "-destroy"]),
]
PHASE_SECONDS = 240


def record(programs: tofu.Programs, fixture: Path, work: Path) -> None:
    """Goes on after a failed apply, so that one run shows all that moto cannot serve, but then writes no fixture."""
    tofu.fresh_folder(work)
    shutil.copy(fixture / "main.tf", work)
    managed_policies = ":aws:policy/" in (fixture / "main.tf").read_text()
    recorded: tape.Tape = {}
    codes: dict[str, int] = {}
    plans: dict[str, dict[str, Any]] = {}
    with (
        emulator.serve(work / "moto.log", managed_policies) as moto,
        tofu.attached(programs, work, Gaps(moto).respond) as session,
    ):

        def run(phase: str, *arguments: str) -> int:
            codes[phase] = session.run(phase, PHASE_SECONDS, *arguments)
            recorded[phase] = session.relay.take()
            tape.save(recorded, work)
            print(f"{fixture.name}: {phase} exits {codes[phase]} after {len(recorded[phase])} calls", flush=True)
            return codes[phase]

        for file, planning, applying, arguments in STEPS:
            if run(planning, "plan", f"-out={file}", *arguments) != 0:
                break
            plans[file] = session.show(file)
            if run(applying, "apply", file) == tofu.TIMED_OUT:
                break
            shutil.copy(work / "terraform.tfstate", work / f"after-{applying}.tfstate")

    if any(codes.values()):
        raise RuntimeError(f"{fixture.name} did not go through: see the logs in {work}")
    for file, plan in plans.items():
        del plan["timestamp"]
        text = json.dumps(plan, separators=(",", ":"))
        (fixture / f"{file}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    versions = {
        "moto": version("moto"),
        "opentofu": plans["plan"]["terraform_version"],
        "terraform-provider-aws": programs.provider.name.rpartition("_v")[2],
    }
    about = {"name": fixture.name, "complete": True, "exit_codes": codes, "versions": versions}
    truth.write(fixture / "truth.json", about | truth.summarize(recorded))
