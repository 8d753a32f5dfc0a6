"""How much a file may hold."""

from dataclasses import dataclass

from forecast.errors import TooLargeError

MB = 1_000_000
_UNITS = {
    "unzipped": "bytes once unpacked",
    "span": "days",
    "days": "days over all its groups or metrics",
    "values": "different values",
    "series": "columns, groups or tables",
}


@dataclass(frozen=True)
class Limits:
    """`unzipped` is in bytes, `cells` counts rows times columns, and `span` is in days."""

    bytes: int = 200 * MB
    unzipped: int = 400 * MB
    cells: int = 40_000_000
    span: int = 36_525
    series: int = 100_000

    @property
    def values(self) -> int:
        """How many different texts a file may hold. Each takes far more memory than a repeat does."""
        return max(self.cells // 5, 100_000)

    @property
    def days(self) -> int:
        """Days times columns, in one table of groups or metrics. A sparse file has far fewer cells."""
        return max(self.cells // 10, 1_000_000)

    def check_days(self, days: int, columns: int) -> None:
        self.check("span", days)
        self.check("days", days * columns)

    def check(self, name: str, amount: int) -> None:
        limit = getattr(self, name)
        if amount > limit:
            advice = "Check it for a mistyped year." if name == "span" else "Export the daily totals alone."
            unit = _UNITS.get(name, name)
            raise TooLargeError(f"The file is past the limit of {limit:,} {unit}. {advice}")
