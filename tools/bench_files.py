#!/usr/bin/env python3
"""Times whole runs of iamready against generated files, each beside its smaller self or a peer.

    tools/bench_files.py target/release/iamready [ROW ...]

A time is the best of several runs, since a shared machine only ever adds to it. Memory is the peak resident size. Every run has 1 GB of address space.
Exits 1 if a run ends otherwise than it should, or if a row misses its target.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import bench_inputs as inputs

CAP_KILOBYTES = 1_000_000
# For ten times the input.
MOST_GROWTH = 12
READY, DENIED, REFUSED, UNKNOWN = 0, 1, 2, 3
TKG = "check tkg-aws --principal deployer --region eu-west-1 --against"
MANIFESTS = "-f manifests.yaml --against"

Writer = Callable[[Path, int], None]


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        length = f"{self.seconds * 1000:.0f} ms" if self.seconds < 1 else f"{self.seconds:.2f} s"
        return f"{length}, {self.megabytes:.0f} MB"


def best(runs: Sequence[Measured]) -> Measured:
    return Measured(min(it.seconds for it in runs), max(it.megabytes for it in runs))


@dataclass
class Bench:
    program: Path
    runs: int
    counts_cpu: bool
    misses: list[str] = field(default_factory=list)

    def once(self, folder: Path, command: list[str], code: int) -> Measured:
        """A child's own rusage would include this script's memory from before the exec, so `time` takes the peak."""
        capped = ["/bin/sh", "-c", f'ulimit -v {CAP_KILOBYTES}; exec "$@"', "sh"]
        timed = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={folder}/.peak"]
        environment = {
            "HOME": str(folder),
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
        }
        with tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            child = subprocess.Popen(
                [*capped, *timed, *command], cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=errors
            )
            _, status, usage = os.wait4(child.pid, 0)
            seconds = usage.ru_utime + usage.ru_stime if self.counts_cpu else time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            if child.returncode != code:
                errors.seek(0)
                said = errors.read(300).decode(errors="replace").strip()
                self.misses.append(f"`{' '.join(command[1:])}` exited with {child.returncode}, not {code}: {said}")
        return Measured(seconds, int((folder / ".peak").read_text()) * 1024e-6)

    def measure(self, folder: Path, line: str, code: int, runs: int = 0, program: str = "") -> Measured:
        command = [program or str(self.program), *line.split()]
        return best([self.once(folder, command, code) for _ in range(runs or self.runs)])

    def row(self, work: str, result: Measured, beside: str = "", **targets: tuple[float, float]) -> None:
        """Each target is a figure, and the most that it may be."""
        missed = [f"{name} {figure:.3g} > {most}" for name, (figure, most) in targets.items() if figure > most]
        self.misses += [f"{work}: {miss}" for miss in missed]
        wanted = ", ".join(f"{name} {most}" for name, (_, most) in targets.items())
        print(f"| {work} | {result} | {beside} | {wanted}{' MISSED' if missed else ''} |", flush=True)

    def tenfold(self, work: str, write: Writer, count: int, line: str, code: int, **most: float) -> None:
        """`most` may bound the `seconds` and `megabytes` of the larger run, and give another `growth`."""
        most_growth = most.pop("growth", MOST_GROWTH)
        with folder_of(write, count) as small, folder_of(write, count * 10) as large:
            # In turns, so that both meet the machine in the same moods.
            turns = [[self.measure(it, line, code, runs=1) for it in (small, large)] for _ in range(self.runs)]
        few, many = (best(each) for each in zip(*turns, strict=True))
        growth = many.seconds / few.seconds
        targets = {name: (getattr(many, name), bound) for name, bound in most.items()}
        beside = f"{count:,}: {few}; {growth:.1f} times"
        self.row(f"{count * 10:,} {work}", many, beside, growth=(growth, most_growth), **targets)


@contextmanager
def folder_of(write: Writer, size: int) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        inputs.holders(Path(name))
        write(Path(name), size)
        yield Path(name)


def offline(bench: Bench) -> None:
    with folder_of(inputs.export, 0) as folder:
        result = bench.measure(folder, f"{TKG} account.json", DENIED, runs=21)
        start = bench.measure(folder, "--version", READY, runs=21)
    bench.row("`tkg-aws` offline", result, f"`--version`: {start}", seconds=(result.seconds, 0.022))


def denied(bench: Bench) -> None:
    for work, line, code in [
        ("manifests, all denied", f"check {MANIFESTS} nothing.json", DENIED),
        ("manifests, `policy`", "policy -f manifests.yaml", READY),
        ("manifests, `policy --missing`", f"policy --missing {MANIFESTS} nothing.json", READY),
    ]:
        bench.tenfold(work, inputs.buckets, 300, line, code)


def manifests(bench: Bench) -> None:
    line = f"check {MANIFESTS} admin.json"
    # Its targets are the time and the memory. It measures 12 to 14 times its smaller self, so growth has more room.
    bench.tenfold("ACK manifests", inputs.buckets, 1_000, line, READY, seconds=1.5, megabytes=200, growth=15)


def plan(bench: Bench) -> None:
    for holds, line in [
        ("all", "check -f plan.json --against deployer.json --principal deployer=deployer"),
        ("nothing", "check -f plan.json --against deployer.json --principal deployer=bystander"),
    ]:
        bench.tenfold(f"resources in a plan, whose deployer holds {holds}", inputs.plan, 900, line, DENIED, seconds=2)


def config_maps(bench: Bench) -> None:
    for keys in (1, 20):
        with folder_of(partial(inputs.config_maps, keys=keys), 28) as folder:
            result = bench.measure(folder, f"check {MANIFESTS} admin.json", READY)
            inputs.buckets(folder, 1)
            alone = bench.measure(folder, f"check {MANIFESTS} admin.json", READY)
        work = f"28 MB of {keys}-key ConfigMaps beside one Bucket"
        bench.row(work, result, f"The Bucket alone: {alone}", megabytes=(result.megabytes, 150))


def repository(bench: Bench) -> None:
    ripgrep = shutil.which("rg") or sys.exit("there is no `rg` on the PATH: install ripgrep")
    with folder_of(inputs.repository, 20_000) as folder:
        result = bench.measure(folder, "check -f repository --against admin.json", READY, runs=9)
        peer = bench.measure(folder, "--hidden --count apiVersion repository", READY, runs=9, program=ripgrep)
    times = result.seconds / peer.seconds
    bench.row("A repository of 20,000 files", result, f"`rg`: {peer}; {times:.1f} times", times=(times, 3))


def accounts(bench: Bench) -> None:
    bench.tenfold("roles in an export", inputs.export, 3_000, f"{TKG} account.json", DENIED)
    bench.tenfold("exports", inputs.exports, 100, f"{TKG} accounts", DENIED)
    bench.tenfold("statements", inputs.statements, 1_000, "check tkg-aws --against policy.json", DENIED)
    line = f"check {MANIFESTS} account.json"
    bench.tenfold("service accounts, each with its role", inputs.service_accounts, 1_000, line, READY)
    line = f"check tkg-azure --principal {inputs.guid(0)} --against rows.json"
    bench.tenfold("Azure role assignments", inputs.role_assignments, 4_000, line, DENIED)
    line = "check aks-aci-connector --against clusters.json --against rows.json"
    bench.tenfold("AKS clusters", inputs.clusters, 300, line, DENIED)
    loose = "roles in a plan, and as many attachments whose role it does not show"
    bench.tenfold(loose, inputs.loose_attachments, 300, "check -f plan.json", UNKNOWN)


def limits(bench: Bench) -> None:
    """The largest input of each kind that `docs/formats.md` permits. The target is to end properly under the cap."""
    allowed, refused = f"check {MANIFESTS} admin.json", f"check {MANIFESTS} nothing.json"
    deployed = "check -f plan.json --against deployer.json --principal deployer=deployer"
    azure = f"check tkg-azure --principal {inputs.guid(0)} --against rows.json"
    largest: list[tuple[str, Writer, int, str, int]] = [
        ("An export of 255 MiB", inputs.export, 160_000, f"{TKG} account.json", DENIED),
        ("64 MiB of ConfigMaps", partial(inputs.config_maps, keys=1), 67, allowed, READY),
        ("2,000,000 values", inputs.values, 1_999_900, allowed, READY),
        ("100,000 documents", inputs.documents, 100_000, allowed, READY),
        ("100,000 Buckets, which are too many pairs", inputs.buckets, 100_000, allowed, REFUSED),
        ("300,000 pairs, listed as JSON", inputs.buckets, 11_500, f"{allowed} --format json", READY),
        ("300,000 pairs, denied, as SARIF", inputs.buckets, 11_500, f"{refused} --format sarif", DENIED),
        ("300,000 pairs, denied, as JUnit", inputs.buckets, 11_500, f"{refused} --format junit", DENIED),
        ("300,000 pairs, denied, as HTML", inputs.buckets, 11_500, f"{refused} --format html", DENIED),
        (
            "Overlays that copy over 2,000,000 values",
            inputs.overlays,
            200,
            "check -f repository --against admin.json",
            UNKNOWN,
        ),
        ("A plan of 40,000 resources", inputs.plan, 38_000, deployed, DENIED),
        (
            "A template of 10,000 resources",
            inputs.stack,
            10_000,
            "check -f stack.json --against admin.json --identity deployer",
            READY,
        ),
        ("100,000 statements", inputs.statements, 100_000, "check tkg-aws --against policy.json", DENIED),
        ("64 MiB of role assignments", inputs.role_assignments, 110_000, azure, DENIED),
    ]
    for work, write, size, line, code in largest:
        with folder_of(write, size) as folder:
            bench.row(work, bench.measure(folder, line, code, runs=1))


ROWS = [offline, denied, manifests, plan, config_maps, repository, accounts, limits]


def main() -> int:
    rows = {row.__name__.replace("_", "-"): row for row in ROWS}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"default: {', '.join(rows)}")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a machine that is busy")
    arguments = parser.parse_intermixed_args()
    if not arguments.program.is_file():
        parser.error(f"there is no {arguments.program}: build it with `cargo build --release`")
    if unknown := [name for name in arguments.rows if name not in rows]:
        parser.error(f"there is no row {unknown[0]}: choose among {', '.join(rows)}")
    if arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    bench = Bench(arguments.program.resolve(), arguments.runs, arguments.cpu)
    print("| Work | Result | Beside | At most |\n|---|---|---|---|")
    for name in arguments.rows or rows:
        rows[name](bench)
    for miss in dict.fromkeys(bench.misses):
        print(f"iamready falls short: {miss}", file=sys.stderr)
    return 1 if bench.misses else 0


if __name__ == "__main__":
    sys.exit(main())
