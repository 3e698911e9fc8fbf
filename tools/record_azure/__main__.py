"""Records what the real azurerm provider calls for the configurations of fixtures/recordings-azure."""

import argparse
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from record.tofu import Programs

from .recording import record

ROOT = Path(__file__).resolve().parents[2]
RECORDINGS = ROOT / "fixtures" / "recordings-azure"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m record_azure", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a folder of fixtures/recordings-azure (default: all)")
    parser.add_argument("--tofu", type=Path, default=ROOT / "target/tools/bin/tofu")
    parser.add_argument("--plugins", type=Path, default=ROOT / "target/azurerm/plugins", help="holds the provider")
    parser.add_argument("--work", type=Path, default=ROOT / "target/record-azure", help="for logs and states")
    parser.add_argument("--jobs", type=int, default=6, help="configurations at a time: they mostly wait")
    arguments = parser.parse_args()

    arguments.provider = next(arguments.plugins.rglob("terraform-provider-azurerm_v*"), None)
    if arguments.provider is None:
        parser.error(f"{arguments.plugins} holds no azurerm provider")
    known = sorted(path.parent.name for path in RECORDINGS.glob("*/main.tf"))
    if unknown := sorted(set(arguments.names) - set(known)):
        parser.error(f"no configuration is named {unknown[0]}; there are {', '.join(known)}")
    arguments.names = sorted(set(arguments.names)) or known
    return arguments


def main() -> int:
    arguments = parse_arguments()
    programs = Programs(arguments.tofu.resolve(), arguments.provider.resolve())

    def went_through(name: str) -> bool:
        try:
            record(programs, RECORDINGS / name, arguments.work.resolve() / name)
        except (OSError, RuntimeError, subprocess.SubprocessError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            return False
        return True

    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(went_through, arguments.names))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
