"""Someone else's bot, named as `module:function`."""

import os
import sys
import traceback
from functools import reduce
from importlib import import_module

from .levels import Bot


class CannotLoad(ValueError):
    """Its text tells the bot's author what is wrong."""


def load(spec: str) -> Bot:
    """The function that `spec` names. Its module is looked for in the current folder first."""
    module_name, _, name = spec.partition(":")
    if not all(word.isidentifier() for word in (*module_name.split("."), *name.split("."))):
        raise CannotLoad(f"{spec!r} should be module:function, such as mybot:choose for choose in mybot.py")
    if (folder := os.getcwd()) not in sys.path:
        sys.path.insert(0, folder)
    try:
        module = import_module(module_name)
    except (Exception, SystemExit) as error:
        raise CannotLoad(_why_not_imported(module_name, error)) from error
    try:
        function: object = reduce(getattr, name.split("."), module)
    except AttributeError:
        raise CannotLoad(
            f"there is no {name!r} in {getattr(module, '__file__', None) or module_name}"
        ) from None
    if not callable(function):
        raise CannotLoad(f"{spec} is not a function")
    return function


def _why_not_imported(module_name: str, error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(f"{error.name}."):
        hint = "; leave out the .py" if module_name.endswith(".py") else ""
        return f"there is no module {module_name!r} in the current folder or among those installed{hint}"
    return f"importing {module_name} failed:\n{traceback_of(error)}"


def traceback_of(error: BaseException) -> str:
    """As Python prints it, less the frame that caught it and those of the import machinery."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack[1:] if "importlib" not in frame.filename]
    return "".join(report.format()).rstrip()
