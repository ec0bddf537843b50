"""The source that a kernel is compiled from. Numba watches only the kernel's own file, and not its helpers'."""

import hashlib
import re
from functools import cache
from pathlib import Path

SERVICES = Path(__file__).parents[1]
SERVICES_IMPORT = re.compile(r"^ *from services([\w.]*) import (?:\(([^)]*)\)|(.*))", re.MULTILINE)


@cache
def source_digest(module: Path) -> str:
    """Hash `module` and everything that it reaches through `from services... import`."""
    seen: set[Path] = set()
    waiting = [module]
    while waiting:
        path = waiting.pop()
        if path not in seen:
            seen.add(path)
            waiting += _imports(path)
    digests = sorted(_file_digest(path) for path in seen)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


@cache
def _file_digest(module: Path) -> bytes:
    return hashlib.sha256(module.read_bytes()).digest()


@cache
def _imports(module: Path) -> list[Path]:
    """List the files that a module imports. A name may be a module, a package, or only a member of one."""
    places = []
    for package, bracketed, plain in SERVICES_IMPORT.findall(module.read_text(encoding="utf-8")):
        source = SERVICES.joinpath(*package.split("."))
        places.append(source)
        places += [source / name for name in re.findall(r"\w+", bracketed or plain)]
    files = [file for place in places for file in (place.with_suffix(".py"), place / "__init__.py")]
    return [file for file in files if file.is_file()]
