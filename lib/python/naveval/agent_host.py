"""Runs one Python agent for naveval, on the standard library alone. docs/protocol.md describes the messages."""

from __future__ import annotations

import base64
import contextlib
import importlib.util
import io
import json
import marshal
import math
import os
import runpy
import signal
import struct
import sys
import threading
import time
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, Callable, Dict

Message = Dict[str, Any]

MASK_64 = 2**64 - 1
FORMATS = {"float16": "e", "float32": "f", "float64": "d", "int8": "b", "int16": "h", "int32": "i", "int64": "q"}
# Not imported, as the package need not be installed, and the agent may have a module of that name.
PICTURE = runpy.run_path(str(Path(__file__).with_name("picture.py")))


class RunOver(BaseException):
    """naveval has closed the link."""


class Fields(Dict[str, Any]):
    """A dict whose keys can also be read as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class RandomStream:
    """xoroshiro128+, drawing the same numbers as a TypeScript agent gets."""

    def __init__(self, state: list[int]) -> None:
        high_0, low_0, high_1, low_1 = (word & 0xFFFFFFFF for word in state)
        self._first = high_0 << 32 | low_0
        self._second = high_1 << 32 | low_1

    def _next(self) -> int:
        def rotate(value: int, bits: int) -> int:
            return (value << bits | value >> (64 - bits)) & MASK_64

        drawn = self._first + self._second
        mixed = self._first ^ self._second
        self._first = rotate(self._first, 24) ^ mixed ^ (mixed << 16 & MASK_64)
        self._second = rotate(mixed, 37)
        return drawn

    def __call__(self) -> float:
        return ((self._next() % 2**26) * 2**27 + self._next() % 2**27) / 2**53


def to_plain(value: Any) -> Any:
    """Lets NumPy and PyTorch values, and bytes, into JSON."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} cannot be sent as JSON")


def holder_of(whole: Any, path: list[Any]) -> Any:
    for key in path[:-1]:
        whole = whole[key]
    return whole


def new_array(dtype: str, shape: list[int]) -> tuple[bytearray, memoryview]:
    """Bytes to fill, and a view of them that `numpy.asarray` takes with no copy."""
    code: Any = FORMATS[dtype[1:]].upper() if dtype.startswith("u") else FORMATS[dtype]
    # A view cannot be cast to an empty shape, but can be cut to one.
    sides = [max(side, 1) for side in shape]
    data = bytearray(struct.calcsize(code) * math.prod(sides))
    view = memoryview(data).cast(code, sides)
    return (data, view) if all(shape) else (bytearray(), view[:0])


def deep_copy(value: Any) -> Any:
    """Many times as fast as `copy.deepcopy`."""
    is_numbers = isinstance(value, list) and value and isinstance(value[0], (int, float))
    return value.copy() if is_numbers else marshal.loads(marshal.dumps(value))


class ChangeDecoder:
    """Puts back the parts of an episode's observations that naveval sends only once."""

    def __init__(self) -> None:
        # Each constant as it was sent, and as the agent has it, which may edit it.
        self._last: list[tuple[Any, Any]] = []

    def decode(self, message: Message) -> Message:
        observation: Message = message["observation"]
        constants = []
        for constant in message["constants"]:
            path = constant["path"]
            holder = holder_of(observation, path)
            value, shared = self._resolve(constant, holder[path[-1]])
            constants.append((value, shared))
            # A whole channel can be too large to copy at each decision.
            holder[path[-1]] = shared if len(path) == 1 else deep_copy(value)
        self._last = constants
        return observation

    def _resolve(self, constant: Message, value: Any) -> tuple[Any, Any]:
        if "from" in constant:
            before = self._last[constant["from"]]
            if "item" in constant:
                value = before[0][constant["item"]]
            elif value is None:
                return before
            else:
                value = before[0] + value
        return value, value.copy()


class Prints(io.RawIOBase):
    """An output stream. Its lines go over the link, in order with the actions, so that naveval knows their case."""

    def __init__(self, link: Link, name: str, fileno: int) -> None:
        self.name = name
        self._fileno = fileno
        self._link = link
        self._pid = os.getpid()
        self._unsent = b""

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._fileno

    def isatty(self) -> bool:
        return os.isatty(2)

    def write(self, data: Any) -> int:
        is_progress_bar = bytes(data[:1]) == b"\r"
        if is_progress_bar or not self._link.is_driving or os.getpid() != self._pid:
            return os.write(2, data)
        *lines, self._unsent = (self._unsent + bytes(data)).split(b"\n")
        for line in lines:
            self._link.send(type="print", text=line.decode(errors="replace").rstrip("\r"))
        return len(data)

    def end_line(self) -> None:
        if self._unsent:
            self.write(b"\n")


class Link:
    """The line to naveval. It takes over the real standard streams, so that nothing else can write to it."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        self._encode = json.JSONEncoder(default=to_plain, allow_nan=False).encode
        self._lock = threading.RLock()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.is_driving = False
        self._prints = [Prints(self, "<stdout>", 1), Prints(self, "<stderr>", 2)]
        sys.stdout, sys.stderr = (
            io.TextIOWrapper(prints, encoding="utf-8", errors="replace", write_through=True) for prints in self._prints
        )

    def end_lines(self) -> None:
        for prints in self._prints:
            prints.end_line()

    def send(self, *arrays: bytes, **message: Any) -> None:
        line = self._encode(message).encode() + b"\n"
        with self._lock:
            self._output.writelines((line, *arrays))
            self._output.flush()

    def is_open(self) -> bool:
        """Tries a blank line, which naveval skips. A write fails on any system once the reader has gone."""
        try:
            with self._lock:
                os.write(self._output.fileno(), b"\n")
        except OSError:
            return False
        return True

    def receive(self) -> Message:
        line = self._input.readline()
        self.is_driving = bool(line)
        if not line:
            raise RunOver
        message: Message = json.loads(line)
        for array in message.get("arrays", ()):
            data, view = new_array(array["dtype"], array["shape"])
            if self._input.readinto(data) < len(data):
                raise RunOver
            holder_of(message, array["path"])[array["path"][-1]] = view
        return message

    def ask(self, request: Message) -> Fields:
        images = request.get("images") if isinstance(request, dict) else None
        named = images.items() if isinstance(images, dict) else ()
        pngs = {name: bytes(png) for name, png in named if isinstance(png, (bytes, bytearray, memoryview))}
        if pngs:
            request = {**request, "images": {**request["images"], **dict.fromkeys(pngs)}}
        arrays = [
            {"path": ["request", "images", name], "dtype": "uint8", "shape": [len(png)]} for name, png in pngs.items()
        ]
        self.send(*pngs.values(), type="ask", request=request, arrays=arrays)
        return Fields(self.receive()["reply"])

    def chat(self, request: Message) -> Fields:
        self.send(type="chat", request=request)
        return Fields(self.receive()["reply"])

    def send_fault(self) -> None:
        self.end_lines()
        kind, error, trace = sys.exc_info()
        frames = [frame for frame in traceback.extract_tb(trace) if frame.filename != __file__]
        own = [frame for frame in frames if not frame.filename.startswith("<frozen")]
        summary = "".join(traceback.format_exception_only(kind, error))
        stack = "Traceback (most recent call last):\n" + "".join(traceback.format_list(own[-5:])) if own else ""
        self.send(type="fault", message=(summary + stack).strip())


class Episode:
    """Starts the agent at its first observation."""

    def __init__(self, agent: ModuleType, link: Link, start: Message) -> None:
        self._agent = agent
        self._link = link
        self._context = Fields(
            robot=Fields(start["robot"]),
            stepS=start["stepS"],
            latencyS=start["latencyS"],
            options=Fields(start["options"]),
            random=RandomStream(start["randomState"]),
            ask=link.ask,
            chat=link.chat,
            note=lambda event: link.send(type="note", event=str(event)),
            to_picture=PICTURE["to_picture"],
            to_picture_part=PICTURE["to_picture_part"],
        )
        self._policy: Callable[[Message], Any] | None = None
        self._decoder = ChangeDecoder()

    def decide(self, message: Message) -> Any:
        if self._policy is None:
            self._link.send(type="in_start", value=True)
            self._policy = self._agent.start(self._context)
            if not callable(self._policy):
                raise TypeError(f'"start" must return a function: got {self._policy!r}')
            self._link.send(type="in_start", value=False)
        return self._policy(self._decoder.decode(message))


def load(path: Path) -> ModuleType:
    sys.path[:1] = [str(path.parent), os.getcwd()]
    sys.argv = [str(path)]
    name = f"{path.stem}_agent" if path.stem in sys.modules else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError(f"{path} is not a Python file")
    agent = sys.modules[name] = importlib.util.module_from_spec(spec)
    # A class that the file pickled when it ran as a script is looked for in __main__.
    sys.modules["__main__"] = agent
    spec.loader.exec_module(agent)
    for required in ("needs", "start"):
        if not hasattr(agent, required):
            raise AttributeError(f'the file must define "{required}"')
    return agent


def own_sources(folder: Path) -> list[str]:
    """The imported files in the agent's folder, without any virtual environment there."""
    names = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    files = {Path(name) for name in names if isinstance(name, str)}
    own = [file for file in files if folder in file.parents and "site-packages" not in file.parts]
    return sorted(str(file) for file in own if file != Path(__file__) and file.is_file())


def exit_with_link(link: Link) -> None:
    """Ends an agent that is stuck in a loop, and all that it started, when naveval is killed outright."""
    while link.is_open():
        time.sleep(0.5)
    if sys.platform == "win32":
        os.system(f"taskkill /T /F /PID {os.getpid()} >NUL 2>&1")
    elif os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def main() -> None:
    link = Link()
    path = Path(sys.argv[1])
    threading.Thread(target=exit_with_link, args=(link,), daemon=True).start()
    try:
        agent = load(path)
        link.send(
            type="agent",
            description=(agent.__doc__ or "").strip().split("\n")[0],
            needs=agent.needs,
            options=getattr(agent, "options", {}),
            asksModel=getattr(agent, "asks_model", getattr(agent, "asksModel", False)),
            chats=getattr(agent, "chats", False),
            readsConstants=True,
            sources=own_sources(path.parent),
        )
    except BaseException:  # noqa: BLE001 - whatever the agent raises, sys.exit too, is its own fault
        link.send_fault()
        return
    while True:
        message = link.receive()
        if message["type"] == "start":
            episode = Episode(agent, link, message)
            continue
        try:
            action = episode.decide(message)
            link.end_lines()
            link.send(type="action", action=action)
        except RunOver:
            raise
        except BaseException:  # noqa: BLE001 - whatever the agent raises, sys.exit too, is its own fault
            link.send_fault()


if __name__ == "__main__":
    # The agent takes this module's place, which must not free it.
    sys.modules["naveval_agent_host"] = sys.modules[__name__]
    with contextlib.suppress(RunOver):
        main()
