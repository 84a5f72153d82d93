"""Lets a lesson's program time and check rungs that run in this process, such as PyTorch's.

The program asks, and this end answers, with one line of JSON each. common/harness/peer.cpp is the other end.

    check, with the case    {"array": NAME} for each array whose bytes it wants, and then {"rungs": [...]}
    time, with a rung       {"milliseconds": ...}
    end                     {}, once the case's memory is free
"""

from __future__ import annotations

import io
import json
import os
import socket
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol


@dataclass(frozen=True)
class Case:
    facts: dict[str, Any]  # These are the problem's input().
    settings: dict[str, str]  # These are its own options, such as "--mode".
    outputs: list[str]  # These are the names of the arrays that a rung may write.
    read: Callable[[str], bytearray]  # It copies one of the problem's arrays, by its name.


@dataclass(frozen=True)
class Verdict:
    name: str
    status: str = "ok"
    reason: str = ""


class Peer(Protocol):
    def check(self, case: Case) -> list[Verdict]: ...
    def milliseconds(self, rung: str) -> float: ...
    def end_case(self) -> None: ...


class _ProgramEnded(BaseException):
    """Its exit status says why. It is no Exception, so that a peer does not take it for its own failure."""


def run_beside(command: Sequence[str | Path], peer: Peer) -> int:
    """Answers the program until it ends, and returns its exit status."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        environment = {**os.environ, "LADDER_PEER": str(theirs.fileno())}
        with subprocess.Popen(command, env=environment, pass_fds=[theirs.fileno()]) as program:
            theirs.close()
            try:
                _Connection(ours).serve(peer)
            except (_ProgramEnded, ConnectionError):
                pass
            except BaseException:
                program.kill()  # It would wait for its answer for ever.
                raise
    return program.returncode


class _Connection:
    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        self._incoming: io.BufferedReader = channel.makefile("rb")
        self._array_bytes: dict[str, int] = {}

    def serve(self, peer: Peer) -> None:
        with self._incoming:
            for question in map(json.loads, self._incoming):
                self._send(self._answer(question, peer))

    def _answer(self, question: dict[str, Any], peer: Peer) -> dict[str, Any]:
        if question["ask"] == "check":
            self._array_bytes = question["array_bytes"]
            verdicts = peer.check(
                Case(question["facts"], question["settings"], question["outputs"], self._read)
            )
            return {"rungs": [{**vars(verdict), "kind": "library"} for verdict in verdicts]}
        if question["ask"] == "time":
            return {"milliseconds": peer.milliseconds(question["rung"])}
        peer.end_case()
        return {}

    def _read(self, name: str) -> bytearray:
        if name not in self._array_bytes:
            raise ValueError(f"the problem has no array {name!r}; it has {', '.join(self._array_bytes)}")
        self._send({"array": name})
        content = bytearray(self._array_bytes[name])
        if self._incoming.readinto(content) < len(content):
            raise _ProgramEnded
        return content

    def _send(self, answer: dict[str, Any]) -> None:
        self._channel.sendall(json.dumps(answer).encode() + b"\n")
