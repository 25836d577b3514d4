"""The process in which a function that is named by its file or module runs. It judges nothing."""

import faulthandler
import os
import sys
from functools import reduce
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from exactpca.core.errors import ExactPCAError
from exactpca.testing.auditing.calling import Stopped, Traits, call, describe, prepared
from exactpca.testing.auditing.guards import limit_memory
from exactpca.testing.auditing.messages import receive, send
from exactpca.testing.auditing.options import Options


def _module(place: str) -> ModuleType:
    path = Path(place)
    if path.suffix != ".py" and len(path.parts) == 1:
        sys.path.insert(0, os.getcwd())
        return import_module(place)
    sys.path.insert(0, str(path.resolve().parent))
    loader = SourceFileLoader(path.stem, str(path.resolve()))
    spec = spec_from_loader(path.stem, loader)
    assert spec is not None
    module = module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)  # a file called numpy.py must not replace numpy
    loader.exec_module(module)
    return module


def _load(place: str, name: str, task: str) -> tuple[Any, Traits]:
    try:
        module = _module(place)
    except Exception as error:
        raise ExactPCAError(f"{place} cannot be imported: {describe(error)}") from error
    try:
        found = reduce(getattr, name.split("."), module)
    except AttributeError as error:
        raise ExactPCAError(f"{place} defines no {name}") from error
    function, traits = prepared(found, task)
    importable = all(part.isidentifier() for part in module.__name__.split("."))
    source = f"from {module.__name__} import {name.partition('.')[0]}" if importable else ""
    return function, traits._replace(name=name, source=source)


def main() -> None:
    # The pipes move to other descriptors, so that the function can print and read input without disturbing them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):
        os.dup2(nowhere, descriptor)
    del sys.argv[1:]
    function = None
    while True:
        seconds, request = receive(requests)
        if seconds:  # ends a hung worker even if the audit was killed and cannot
            faulthandler.dump_traceback_later(2 * seconds + 1, exit=True, file=nowhere)
        reply: Any
        try:
            if function is not None:
                reply = call(function, request[0], Options(**request[1]))
            else:
                function, reply = _load(*request)
                limit_memory()
        except (ExactPCAError, Stopped) as error:
            reply = str(error)
        faulthandler.cancel_dump_traceback_later()
        send(replies, reply)
