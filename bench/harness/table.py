"""Results as Markdown tables."""

from collections.abc import Iterable, Mapping

from .results import LargeFit, Machine, Row, Timing

UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6}
COLUMN_INTERFACES = ("Command", "Python")
LARGE_HEADER = (
    "| Method | Shape | Time | Peak ÷ data | Growth | Documented growth | Missed |\n"
    "|---|---|--:|--:|--:|--:|---|"
)


def figure(value: float) -> str:
    return f"{float(f'{value:.3g}'):g}"


def seconds_text(seconds: float) -> str:
    unit = next((unit for unit, size in UNITS.items() if seconds >= size), "µs")
    return f"{figure(seconds / UNITS[unit])} {unit}"


def time_text(timing: Timing) -> str:
    return "> " * timing.stopped + seconds_text(timing.seconds) + "†" * timing.with_files


def ratio_text(row: Row, ours: Timing) -> str:
    return f"{'> ' * row.peers[0].stopped}{figure(row.peers[0].seconds / ours.seconds)}×"


def limit_text(row: Row) -> str:
    """The nearer of the two limits."""
    share, limit = max(
        (row.share_of_products or 0, "products"), (row.share_of_bandwidth or 0, "memory")
    )
    return f"{share:.0%} {limit}" if share >= 0.1 else ""


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def row_line(name: str, row: Row) -> str:
    columns = {each.name: time_text(each) for each in row.interfaces}
    notes = [
        f"{each.name} {time_text(each)}" + (f", {ratio_text(row, each)}" if row.peers else "")
        for each in row.interfaces
        if each.name not in COLUMN_INTERFACES
    ]
    return line(
        name,
        time_text(row.ours),
        *(columns.get(interface, "") for interface in COLUMN_INTERFACES),
        f"{row.ours.peak_bytes / 1e6:.0f}",
        f"{row.speed_up:.2f}×" if row.speed_up else "",
        limit_text(row),
        f"{row.peers[0].name} {time_text(row.peers[0])}" if row.peers else "",
        ("**{}**" if row.counts else "{}").format(ratio_text(row, row.ours)) if row.peers else "",
        "; ".join(filter(None, [*notes, row.remark])),
    )


def table(rows: Mapping[str, Row]) -> str:
    header = (
        "| Row | facespace | Command | Python | MB | Threads | Limit | Fastest peer | Ratio "
        "| Notes |\n|---|--:|--:|--:|--:|--:|--:|---|--:|---|"
    )
    return "\n".join([header, *(row_line(name, row) for name, row in rows.items())])


def large_line(fit: LargeFit) -> str:
    return line(
        f"`{fit.method}`",
        f"{fit.shape}, {fit.rows:,}×{fit.features:,}",
        seconds_text(fit.seconds),
        f"{fit.peak_over_data:.2f}",
        f"{fit.growth:.1f}",
        f"{fit.documented_growth:.1f}",
        " and ".join(fit.misses),
    )


def large_table(fits: Iterable[LargeFit]) -> str:
    ordered = sorted(fits, key=lambda fit: (fit.method, fit.shape))
    return "\n".join([LARGE_HEADER, *map(large_line, ordered)])


def machine_text(machine: Machine) -> str:
    kernels = "; ".join(f"{name}, {kernel}" for name, kernel in machine.kernels.items())
    versions = ", ".join(f"{name} {version}" for name, version in machine.versions.items())
    return (
        f"{machine.cores} cores of {machine.processor}. Products reach "
        f"{machine.double_flops / 1e9:.0f} GFLOP/s in doubles and {machine.float_flops / 1e9:.0f} "
        f"in floats, and memory is read at {machine.bandwidth / 1e9:.0f} GB/s.\n"
        f"Kernels: {kernels}.\nVersions: {versions}."
    )
