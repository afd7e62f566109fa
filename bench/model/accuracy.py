#!/usr/bin/env python3
"""Compares estimates with times that were measured on a GPU. It needs no GPU itself.

Usage: bench/model/accuracy.py CUGRADE [TIMES.tsv [MODEL]]

A row of the table names a file, perhaps with one text replaced. It has the measured time in microseconds, or else only
the measured ratio to the reference kernel.
"""

import csv
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def error_of(row: dict[str, str], cugrade: str, model: str) -> float:
    source = (ROOT / row["file"]).read_text()
    if row["replace"] not in source:
        sys.exit(f"{row['file']} does not contain {row['replace']}")
    exercise = re.split("tests/cases/|solutions/", row["file"])[1].split("/")[0]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "kernel.cu")
        file.write_text(source.replace(row["replace"], row["with"]))
        options = ["--backend", "sim", "--model", model, "--format", "json"]
        command = [
            cugrade,
            "check",
            exercise,
            "--course",
            str(ROOT),
            "--file",
            str(file),
        ]
        report = subprocess.run(command + options, stdout=subprocess.PIPE, check=False)
    result = json.loads(report.stdout)["exercises"][0]
    name = f"{row['file']} {row['with']}".strip()
    if result["estimate"] is None:
        print(f"no estimate ({result['status']})  {name}")
        return 1.0
    unit = "us" if row["us"] else "ratio"
    measured, estimated = float(row[unit]), float(result["estimate"][unit])
    error = estimated / measured - 1
    bound = result["estimate"]["bound"]
    print(
        f"{error:+6.0%} {measured:11.2f} {estimated:11.2f} {unit:5} {bound:12} {result['status']:4} {name}"
    )
    return abs(error)


def main() -> None:
    if not 2 <= len(sys.argv) <= 4:
        sys.exit(__doc__)
    table = (
        Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "bench/model/times-h100.tsv"
    )
    model = sys.argv[3] if len(sys.argv) > 3 else "H100"
    with table.open() as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    print(" error    measured   estimated")
    errors = [error_of(row, sys.argv[1], model) for row in rows]
    for unit, has_time in (("times", True), ("ratios", False)):
        part = [
            error for error, row in zip(errors, rows) if bool(row["us"]) == has_time
        ]
        if part:
            near = sum(error <= 0.4 for error in part)
            print(
                f"{len(part)} {unit}: median error {statistics.median(part):.0%}, {near} within 40%"
            )


if __name__ == "__main__":
    main()
