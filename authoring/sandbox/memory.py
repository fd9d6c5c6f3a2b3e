"""Measure this process's memory without /proc, which the sandbox hides."""

import bisect
import mmap
import resource

_PROT_NONE = 0


def address_space_in_use() -> int:
    """What the limit on address space leaves no room for. Raises OSError where there is no limit, as on macOS."""
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    if limit == resource.RLIM_INFINITY:
        raise OSError("address space has no limit")
    sizes = range(mmap.PAGESIZE, limit, mmap.PAGESIZE)
    return limit - mmap.PAGESIZE * bisect.bisect(sizes, False, key=_is_too_much)


def _is_too_much(size: int) -> bool:
    try:
        mmap.mmap(-1, size, mmap.MAP_PRIVATE, _PROT_NONE).close()
    except OSError:
        return True
    return False
