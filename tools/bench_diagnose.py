#!/usr/bin/env python3
"""Times `iamready diagnose` beside `grep -c` on generated controller logs.

    tools/bench_diagnose.py target/release/iamready [--megabytes 1000]

Exits 1 if a count is wrong, or if a log is read at under 200 MB/s or in over 64 MB.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import uuid

LEAST_MB_PER_SECOND = 200
MOST_MB = 64
RUNS = 3
BLOCK_LINES = 20_000
ACTIONS = ["secretsmanager:CreateSecret", "ec2:RunInstances", "ec2:CreateTags", "iam:PassRole"]


def line(rng: random.Random, denied: bool) -> str:
    request = uuid.UUID(int=rng.getrandbits(128))
    stamp = f"0304 10:{rng.randrange(60):02}:{rng.randrange(60):02}.{rng.randrange(10**6):06}"
    if denied:
        action = rng.choice(ACTIONS)
        return (
            f'E{stamp}       1 controller.go:326] "Reconciler error" err="failed to create AWSMachine instance: '
            f"AccessDeniedException: User: arn:aws:sts::111122223333:assumed-role/otter/{rng.getrandbits(60)} is not "
            f"authorized to perform: {action} on resource: aws.cluster.x-k8s.io/{request} because no identity-based "
            f'policy allows the {action} action\\n\\tstatus code: 400, request id: {request}" controller="awsmachine"\n'
        )
    if rng.random() < 0.5:
        fields = f'namespace="fleet" reconcileID="{request}"'
        return f'I{stamp}       1 awsmachine_controller.go:457] "Reconciling AWSMachine" {fields}\n'
    record = {
        "level": "info",
        "ts": stamp,
        "msg": f'Instance "otter-{request.hex[:5]}" is not ready yet',
        "reconcileID": str(request),
    }
    return json.dumps(record) + "\n"


def write_log(path: str, megabytes: int, one_in: int) -> int:
    """Returns the number of denials."""
    rng = random.Random(1)
    block = "".join(line(rng, number % one_in == 0) for number in range(BLOCK_LINES)).encode()
    blocks = -(-megabytes * 10**6 // len(block))
    with open(path, "wb") as log:
        log.writelines(block for _ in range(blocks))
    return blocks * BLOCK_LINES // one_in


def measure(command: list[str], path: str) -> tuple[float, float, bytes]:
    """The best time of a few runs, the largest peak memory in MB, and the output."""
    times, peak = [], 0.0
    for _ in range(RUNS):
        with open(path, "rb") as log, tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            child = subprocess.Popen(command, stdin=log, stdout=output)
            # A child's rusage would include this script's memory from before the exec.
            while child.poll() is None:
                peak = max(peak, peak_megabytes(child.pid))
                time.sleep(0.01)
            times.append(time.perf_counter() - start)
            output.seek(0)
            text = output.read()
    return min(times), peak, text


def peak_megabytes(pid: int) -> float:
    with open(f"/proc/{pid}/status") as status:
        return max((int(row.split()[1]) / 1000 for row in status if row.startswith("VmHWM")), default=0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--megabytes", type=int, default=1000)
    arguments = parser.parse_args()
    passed = True
    print("| Lines that are denials | diagnose | Peak memory | grep -c |\n|---|---|---|---|")
    for one_in in [1000, 10, 1]:
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "controller.log")
            denials = write_log(path, arguments.megabytes, one_in)
            size = os.path.getsize(path) / 10**6
            seconds, peak, output = measure([arguments.program, "diagnose", "--format", "json"], path)
            grep_seconds, _, grep_output = measure(["grep", "-c", "not authorized"], path)
        counted = sum(denial["count"] for denial in json.loads(output)["denials"])
        if not counted == denials == int(grep_output):
            sys.exit(f"the log has {denials} denials; diagnose counted {counted} and grep {int(grep_output)}")
        print(f"| 1 in {one_in} | {size / seconds:.0f} MB/s | {peak:.0f} MB | {size / grep_seconds:.0f} MB/s |")
        passed &= size / seconds >= LEAST_MB_PER_SECOND and peak < MOST_MB
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
