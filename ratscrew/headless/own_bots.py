"""Finding a bot by its name, and showing its author what went wrong in it."""

import sys
from importlib import import_module
from pathlib import Path
from traceback import format_exception

from engine.bots import LEVELS
from engine.errors import RatscrewError, shown, unknown
from engine.sight import BotFactory
from engine.values import word


def find_bot(name: str) -> tuple[str, BotFactory]:
    """One of our levels, or `module:Class` from the current folder. The name comes back tidied."""
    if ":" not in name:
        if "." in name or (name not in LEVELS and Path(f"{name[:200]}.py").is_file()):
            raise _misnamed(name)
        level = word("level", name, LEVELS)
        return level, LEVELS[level]
    module_name, _, class_name = (name := name.strip()).partition(":")
    if module_name.endswith(".py") or not all(map(str.isidentifier, [*module_name.split("."), class_name])):
        raise _misnamed(name)
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)  # last, so that nothing there is taken for a module that we need
    try:
        module = import_module(module_name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(f"{error.name}."):
            file = module_name.replace(".", "/")
            raise RatscrewError(f"{name}: there is no {file}.py in {here}. Run this in its folder.") from None
        raise RatscrewError(f"{own_traceback(error)}{name}: importing {module_name} failed.") from None
    factory: BotFactory | None = getattr(module, class_name, None)
    if not callable(factory):
        where = getattr(module, "__file__", None) or module_name
        classes = [key for key, value in vars(module).items() if hasattr(value, "slap_after_ms")]
        if classes:
            raise unknown(f"class in {where}:", class_name, classes)
        raise RatscrewError(f"{name}: {where} has no bot. If it is not your file, give yours another name.")
    return name, factory


def own_traceback(error: BaseException) -> str:
    """Without the frames that led to the bot's code: the one that caught the error, and Python's importer."""
    frames = error.__traceback__ and error.__traceback__.tb_next
    while frames and frames.tb_frame.f_globals.get("__name__", "").partition(".")[0] == "importlib":
        frames = frames.tb_next
    return "".join(format_exception(type(error), error, frames))


def _misnamed(name: str) -> RatscrewError:
    return RatscrewError(f"{shown(name)} names no bot. For the class Bot in mybot.py, write mybot:Bot.")
