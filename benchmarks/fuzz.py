"""Holds the prover alone against the cross-check alone on random statements, and prints each disagreement.

Run it from the checkout: python benchmarks/fuzz.py --count 1000 --seed 0
A statement depends on the seed and its number alone, so `--start NUMBER --count 1` repeats one.
"""

import argparse
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.fuzzing import specimen, trial


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=int, default=0, help="the number of the first statement")
    parser.add_argument("--effort", type=float, default=0.3, help="of both judges")
    parser.add_argument("--slow", type=float, default=5, help="also print the statements that take more seconds")
    args = parser.parse_args()
    statuses: Counter[str] = Counter()
    faults, start = 0, time.process_time()
    for done, number in enumerate(range(args.start, args.start + args.count), start=1):
        sample, before = specimen(args.seed, number), time.process_time()
        try:
            status, fault = trial(sample, args.effort)
        except Exception:
            status, fault = "crash", traceback.format_exc(limit=-4)
        seconds = time.process_time() - before
        statuses[status] += 1
        faults += fault is not None
        if fault or seconds > args.slow:
            print(f"\nstatement {number}, {seconds:.1f} s: {fault or status}\n{sample}", flush=True)
        if done % 1000 == 0 or done == args.count:
            counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
            print(f"{done} statements in {time.process_time() - start:.0f} s: {counts}; {faults} faults", flush=True)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
