"""Counts the cores that this process can keep busy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    """Count the cores that we may run on, or fewer if a cgroup has a CPU quota. `root` holds /proc and /sys."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *(math.ceil(quota) for quota in _quotas(root))])


def _quotas(root: Path) -> Iterator[float]:
    """Yield the quota, in cores, of our cgroup and of each one above it. A container may show only the top one."""
    for mount, group in _cpu_groups(root):
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):  # no such file, or "max"
                quota, period = _quota_and_period(mount / level)
                if quota > 0:
                    yield quota / period


def _cpu_groups(root: Path) -> Iterator[tuple[Path, Path]]:
    """Yield the mount point and the path of each cgroup that controls our CPU time.

    A line is like `0::/system.slice/bezzel.service` in version 2, and `3:cpu,cpuacct:/docker/1f2e` in version 1.
    """
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                yield root / "sys/fs/cgroup" / controllers, Path(group.lstrip("/"))


def _quota_and_period(group: Path) -> tuple[int, int]:
    if (group / "cpu.max").exists():
        quota, period = (group / "cpu.max").read_text().split()
    else:
        quota = (group / "cpu.cfs_quota_us").read_text()
        period = (group / "cpu.cfs_period_us").read_text()
    return int(quota), int(period)
