"""Time and memory of import, at three sizes, and of reviewing the largest.

python -m benchmarks.import_scaling [AGREEMENTS]

Each agreement brings 20 ledger rows: ten years of rentals, and ten of other spending. One lessor
holds a fifth of the leases, tract numbers repeat, and a tenth of the rentals name only a tract.
"""

import csv
import json
import random
import sys
from datetime import date, timedelta
from pathlib import Path

from benchmarks.harness import RENTALDUE, scratch_folder, timed

YEAR = 2026
SYLLABLES = ("al", "bry", "cor", "dun", "el", "fen", "gar", "hol", "ing", "kes", "lor", "mar")


def write_portfolio(folder: Path, agreements: int) -> None:
    chance = random.Random(agreements)

    def name(trade: str) -> str:
        words = ("".join(chance.choices(SYLLABLES, k=3)).title() for _ in range(2))
        return f"{' '.join(words)} {trade}"

    vendors = [name("Supply Inc.") for _ in range(agreements // 5)]
    register: list[list[object]] = [
        ["Lease No.", "Lessor", "Lease Date", "Rate", "Acres", "Grace", "Notes"]
    ]
    ledger: list[list[object]] = [["Date", "Num", "Name", "Memo", "Amount", "Status"]]
    for number in range(agreements):
        lease, tract = f"OG-{100000 + number}", f"Tract {number % 900 + 1}"
        lessor = name("Ranch LLC") if number % 5 else "Great Basin Land Company"
        if lessor.startswith("Great"):
            tract = f"Tract {number // 5 + 3001}"
        start, acres = date(2015, 3, 1) + timedelta(chance.randrange(300)), chance.randint(10, 900)
        register.append([lease, lessor, start, "12.50", acres, 30, f"covers {tract}"])
        for year in range(YEAR - 9, YEAR + 1):
            paid = start.replace(year=year) - timedelta(chance.randrange(20))
            memo = f"Delay rental {year} {tract if chance.random() < 0.1 else lease}"
            ledger.append(
                [paid, len(ledger) + 10000, lessor, memo, f"{acres * 12.5:.2f}", "Cleared"]
            )
            bill = [chance.choice(vendors), f"Invoice {chance.randrange(9999)}", f"{acres}.19"]
            ledger.append([paid, len(ledger) + 10000, *bill, "Cleared"])
    for file, rows in (("register.csv", register), ("ledger.csv", ledger)):
        with (folder / file).open("w", newline="") as stream:
            csv.writer(stream).writerows(rows)


def main(largest: int) -> None:
    with scratch_folder() as folder:
        for agreements in (largest // 4, largest // 2, largest):
            write_portfolio(folder, agreements)
            out = folder / str(agreements)
            tables = ("--register", folder / "register.csv", "--ledger", folder / "ledger.csv")
            timing = timed(RENTALDUE, "import", *tables, "--year", YEAR, "--out", out)
            print(
                f"import {agreements:6,} agreements, {agreements * 20:7,} rows  {timing}",
                flush=True,
            )
        review = timed(RENTALDUE, "review", out, "--json")
        paid = sum(
            json.loads(row)["verdict"] == "DUE-AND-PAID" for row in review.output.splitlines()
        )
        print(f"review {largest:6,} files, {paid:,} found paid  {review}", flush=True)
        print(
            f"review with a worklist  {timed(RENTALDUE, 'review', out, '--out', folder / 'w.xlsx')}"
        )
        if paid != largest:
            raise SystemExit("Every rental in this portfolio was paid, so a line went astray.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
