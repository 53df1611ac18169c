"""The process of `naveval gym`, and the pipe to it. lib/gym/server.ts is the other end."""

from __future__ import annotations

import contextlib
import io
import os
import struct
import subprocess
import tempfile
import threading
from typing import IO, Sequence, cast

from ..launcher import SimulatorError, naveval_command

OPEN, STEP, DRAW = range(3)

HEADER = struct.Struct("=II")
BAD_INPUT_EXIT_CODE = 2
TICK_S = 0.25
MAX_LOG_BYTES = 4000


class Connection:
    def __init__(self) -> None:
        command = [*naveval_command(), "gym"]
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - it lasts until close
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={**os.environ, "NO_COLOR": "1", "INIT_CWD": os.getcwd()},
            # Ctrl-C is for Python to handle, which may still want the simulator afterwards.
            start_new_session=True,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(io.BufferedReader, self._process.stdout)
        self._owner_pid = os.getpid()
        self._closed = threading.Event()
        self._left_s = float("inf")
        self._has_timed_out = False
        threading.Thread(target=self._kill_when_overdue, daemon=True).start()

    def exchange(self, kind: int, body: bytes, timeout_s: float, into: Sequence[memoryview] = ()) -> bytes:
        """Fills each of `into` from the start of the reply, with no copy between, and gives the rest."""
        if self._closed.is_set():
            raise SimulatorError("Cannot use the simulator as it is closed: make a new environment")
        if os.getpid() != self._owner_pid:
            raise SimulatorError("Cannot use the simulator from a fork: make the environment after forking")
        self._left_s = timeout_s
        try:
            self._requests.write(HEADER.pack(kind, len(body)) + body)
            self._requests.flush()
            _, length = HEADER.unpack(self._read(HEADER.size))
            for buffer in into:
                if self._replies.readinto(buffer) < buffer.nbytes:
                    raise EOFError
                length -= buffer.nbytes
            return self._read(length)
        except (OSError, EOFError):
            failure = self._failure(timeout_s)
            self.close()
            raise failure from None
        except BaseException:
            # The next request would be given the rest of this reply.
            self.close()
            raise
        finally:
            self._left_s = float("inf")

    def close(self) -> None:
        if self._closed.is_set() or os.getpid() != self._owner_pid:
            return
        self._closed.set()
        self._process.kill()
        self._process.wait()
        for file in (self._requests, self._replies, self._log):
            with contextlib.suppress(OSError):
                file.close()

    def _read(self, length: int) -> bytes:
        data = self._replies.read(length)
        if len(data) < length:
            raise EOFError
        return data

    def _kill_when_overdue(self) -> None:
        """Counts ticks rather than reading the clock, so that time spent suspended is not held against it."""
        while not self._closed.wait(TICK_S):
            if self._left_s <= 0:
                self._has_timed_out = True
                self._process.kill()
            self._left_s -= TICK_S

    def _failure(self, timeout_s: float) -> Exception:
        code = self._process.wait()
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - MAX_LOG_BYTES))
        log = self._log.read().decode(errors="replace").strip()
        if code == BAD_INPUT_EXIT_CODE:
            return ValueError(log)
        if self._has_timed_out:
            what = f'gave no answer in {timeout_s:g} s, and was ended: "timeout_s" allows it longer'
        else:
            what = f"was ended by signal {-code}" if code < 0 else f"stopped with exit code {code}"
        return SimulatorError(f"naveval's simulator {what}\n{log}".strip())
