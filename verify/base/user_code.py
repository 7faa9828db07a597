"""Import the code that a user names: a ``.py`` file, a folder or a module."""

import importlib
import importlib.util
import linecache
import re
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from itertools import takewhile
from pathlib import Path
from types import FrameType, ModuleType
from zlib import crc32

from verify.base.errors import InputError

_LIBRARIES = [Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")]
_HOME = Path(__file__).resolve().parents[1]
_OURS = [_HOME, _HOME.with_name("lemmas")]

_loaded: dict[str, tuple[Path, bytes | None]] = {}  # the user's modules that we imported, and their text
_folders: list[str] = []  # what we added to sys.path, the latest first


def load_module(name: str) -> ModuleType:
    """A file is run once, so that its agents and claims stay the same objects. It is run again when it, or a
    neighbour that it imported, has changed."""
    path, is_module = Path(name).expanduser().resolve(), all(map(str.isidentifier, name.split(".")))
    if not (is_module or name.endswith(".py") or is_users_folder(name)):
        raise InputError(f"{name} is not a .py file, a folder with an __init__.py, or a module's name")
    try:
        if name.endswith(".py") or is_users_folder(name):
            return _load_path(path.parent if path.name == "__init__.py" else path)
        if name.partition(".")[0] not in sys.modules and not importlib.util.find_spec(name.partition(".")[0]):
            _look_in(Path.cwd())
        with _importing():
            return importlib.import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, OSError) and error.filename == str(path):
            raise InputError(f"cannot read {name}: {error.strerror}") from None
        raise InputError(f"cannot import {name}{cause(error, path)}{_clash(error)}") from error


def is_users_folder(name: str) -> bool:
    """Whether this is the path of a package that is neither ours nor installed."""
    file = Path(name, "__init__.py").expanduser()
    return file.is_file() and is_users_file(str(file.resolve()))


def is_users(module: ModuleType | None) -> bool:
    """Whether a module is Python source that is neither ours nor installed."""
    file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return isinstance(file, str) and is_users_file(file)


def is_users_frame(frame: FrameType) -> bool:
    """Whether it runs code from one of the user's files, or from a notebook's cell."""
    file = frame.f_code.co_filename
    return is_users_file(file) or (frame.f_globals.get("__name__") == "__main__" and not is_ours(file))


@cache
def is_ours(file: str) -> bool:
    return any(map(Path(file).resolve().is_relative_to, _OURS))


def is_harness_file(file: str) -> bool:
    return is_ours(file) and not is_claims_file(file)


def place_of(frame: FrameType, line: int) -> str:
    return f"{frame.f_code.co_qualname} at line {line} of {Path(frame.f_code.co_filename).name}"


def users_modules() -> list[ModuleType]:
    """Each is listed once, though it may have two names, as a script has once workers are used."""
    return list(dict.fromkeys(filter(is_users, list(sys.modules.values()))))


@cache
def is_users_file(file: str) -> bool:
    path, folders = Path(file).resolve(), [*_LIBRARIES, *_OURS]
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return path.suffix == ".py" and not (installed or any(map(path.is_relative_to, folders)))


@cache
def is_claims_file(file: str) -> bool:
    """Whether the code of a file belongs to a user or to a built-in paper."""
    return Path(file).is_relative_to(_OURS[-1]) or is_users_file(file)


def _load_path(path: Path) -> ModuleType:
    """A file in a paper's folder is imported as a part of it, so that it finds its paper."""
    for folder in takewhile(lambda folder: (folder / "__init__.py").is_file(), path.parents):
        if re.search(rb"^paper\b", (folder / "__init__.py").read_bytes(), re.MULTILINE) and path.exists():
            parts = [_load_path(folder).__name__, *path.relative_to(folder).with_suffix("").parts]
            with _importing():
                return importlib.import_module(".".join(parts))
    file = path / "__init__.py" if path.is_dir() else path
    if file.is_relative_to(_OURS[-1]):
        return importlib.import_module(".".join(path.relative_to(_HOME.parent).parts))
    source = file.read_bytes()
    _look_in(path.parent)
    for name, (loaded, _) in _loaded.items():
        if loaded == file and name in sys.modules:
            return sys.modules[name]
    # It takes its own name if that is free, so that a neighbour which imports it gets the same claims.
    spec = path.stem.isidentifier() and path.stem not in sys.modules and importlib.util.find_spec(path.stem)
    name = path.stem if spec and spec.origin == str(file) else f"_user_{crc32(bytes(path)):08x}"
    with _importing():
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(file)
        if path.is_dir():
            module.__path__ = [str(path)]
        try:
            exec(compile(source, str(file), "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    _loaded[name] = file, source
    return module


def _look_in(folder: Path) -> None:
    """Let a folder's files be imported. Forget the user's modules if one changed or has a namesake here."""
    sys.path[:] = [entry for entry in sys.path if entry not in _folders]
    _folders[:] = [entry for entry in dict.fromkeys([str(folder), *_folders]) if entry not in sys.path]
    sys.path += _folders
    importlib.invalidate_caches()
    if any(
        _text(file) != text or _has_namesake(name, file, folder) for name, (file, text) in _loaded.items()
    ):
        for name in _loaded:
            sys.modules.pop(name, None)
        _loaded.clear()
        linecache.checkcache()


def _has_namesake(name: str, file: Path, folder: Path) -> bool:
    namesakes = folder / f"{name}.py", folder / name / "__init__.py"
    return file not in namesakes and any(map(Path.is_file, namesakes))


@contextmanager
def _importing() -> Iterator[None]:
    """No bytecode is written, as Python would reuse it after a quick edit that keeps a file's size."""
    before, writing = set(sys.modules), sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.dont_write_bytecode = writing
        for name in set(sys.modules) - before:
            if is_users(sys.modules[name]):
                file = Path(str(sys.modules[name].__file__)).resolve()
                _loaded[name] = file, _text(file)


def _text(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def cause(error: BaseException, path: Path | None = None) -> str:
    """The last line of the user's that ran, and what went wrong. Its file is named unless it is ``path``."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_users_file(frame.filename)]
    place = ""
    for frame in frames[-1:]:
        file = Path(frame.filename)
        place = f", line {frame.lineno}" + ("" if file == path else f" of {file.name}")
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return f"{place}: {kind}{error}"


def _clash(error: BaseException) -> str:
    """A user's package or neighbour may have the name of one of ours, and then an import finds ours."""
    top = str(error.name).partition(".")[0] if isinstance(error, ImportError) else None
    if top != _OURS[-1].name:
        return ""
    return f". If you meant your own {top}, rename it: that is also the package of built-in papers"
