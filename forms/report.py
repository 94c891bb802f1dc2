"""Counts verdicts, and keeps what reproduces each failure."""

import json
import threading
from collections import Counter, defaultdict
from pathlib import Path

from oracle import Verdict

REQUIRED_PERCENT = 98


class Report:
    def __init__(self, folder: Path) -> None:
        self.failures = folder / "failures.jsonl"
        self.failures.write_text("")
        self.lock = threading.Lock()
        self.reachable = 0
        self.total: Counter[Verdict] = Counter()
        self.tables: dict[str, dict[str, Counter[Verdict]]] = defaultdict(lambda: defaultdict(Counter))

    def count(self, verdict: Verdict, reachable: bool, **rows: str) -> None:
        """Counts a step in one row of each table."""
        with self.lock:
            self.total[verdict] += 1
            self.reachable += reachable
            for table, row in rows.items():
                self.tables[table][row][verdict] += 1

    def keep(self, **failure: object) -> None:
        with self.lock, self.failures.open("a", encoding="utf-8") as file:
            print(json.dumps(failure, ensure_ascii=False), file=file)

    def passed(self) -> bool:
        clean = self.total.total() > 0 and not self.total[Verdict.WRONG] and not self.total[Verdict.FAULT]
        return clean and 100 * self.total[Verdict.RIGHT] >= REQUIRED_PERCENT * self.reachable

    def print(self) -> None:
        for table, rows in self.tables.items():
            print(f"{table:<16}{'steps':>7}" + "".join(f"  {verdict.value:>7}" for verdict in Verdict))
            for name, counts in [*sorted(rows.items()), ("all", self.total)]:
                cells = "".join(f"  {counts[verdict]:>{max(7, len(verdict.value))}}" for verdict in Verdict)
                print(f"{name:<16}{counts.total():>7}{cells}")
            print()
        right, reachable = self.total[Verdict.RIGHT], self.reachable
        print(f"Wrong presses: {self.total[Verdict.WRONG]} in {self.total.total()} steps.")
        print(f"Pressed at the first try: {right} of {reachable} reachable targets ({right / max(reachable, 1):.1%}).")
        if self.failures.stat().st_size:
            print(f"Failures: {self.failures}")
