"""Records the configurations of fixtures/recordings, denies their calls, and writes data/terraform-required.json."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import denials, recording, required, tofu

ROOT = Path(__file__).resolve().parents[2]
RECORDINGS = ROOT / "fixtures" / "recordings"
STEPS = ["record", "deny", "merge"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.record", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a folder of fixtures/recordings (default: all)")
    parser.add_argument("--tofu", type=Path, default=ROOT / "target/tools/bin/tofu")
    parser.add_argument("--plugins", type=Path, default=ROOT / "target/providers/plugins", help="holds the provider")
    parser.add_argument("--work", type=Path, default=ROOT / "target/record", help="for logs, states and tapes")
    parser.add_argument("--step", action="append", choices=STEPS, help="run only this step (may be repeated)")
    parser.add_argument("--jobs", type=int, default=3, help="configurations at a time: they mostly wait")
    arguments = parser.parse_args()

    arguments.provider = next(arguments.plugins.rglob("terraform-provider-aws_v*"), None)
    if arguments.provider is None:
        parser.error(f"{arguments.plugins} holds no AWS provider")
    known = sorted(path.parent.name for path in RECORDINGS.glob("*/main.tf"))
    if unknown := sorted(set(arguments.names) - set(known)):
        parser.error(f"no configuration is named {unknown[0]}; there are {', '.join(known)}")
    arguments.names = sorted(set(arguments.names)) or known
    return arguments


def main() -> int:
    arguments = parse_arguments()
    programs = tofu.Programs(arguments.tofu.resolve(), arguments.provider.resolve())
    steps = arguments.step or STEPS

    def went_through(name: str) -> bool:
        work = arguments.work.resolve() / name
        try:
            if "record" in steps:
                recording.record(programs, RECORDINGS / name, work)
            if "deny" in steps:
                denials.deny(programs, RECORDINGS / name, work)
        except (OSError, RuntimeError, ValueError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            return False
        return True

    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(went_through, arguments.names))
    if not all(results):
        return 1
    if "merge" in steps:
        required.merge(sorted(RECORDINGS.glob("*/truth.json")), ROOT / "data" / "terraform-required.json")
    return 0


if __name__ == "__main__":
    sys.exit(main())
