"""Lists of architectures as CMake writes them, such as 75-real;90a;120, and the cards that they run on."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass

OLDEST = 75


@dataclass(frozen=True)
class Target:
    number: int  # 90 is sm_90
    is_specific: bool  # 90a is for that card alone
    has_machine_code: bool
    has_ptx: bool

    def runs_natively_on(self, card: int) -> bool:
        return self.has_machine_code and self._reaches(card) and self.number // 10 == card // 10

    def compiles_on(self, card: int) -> bool:
        """Whether the driver can make the card's code from its PTX."""
        return self.has_ptx and self._reaches(card)

    def _reaches(self, card: int) -> bool:
        return self.number == card if self.is_specific else self.number <= card


def parse(listed: str) -> list[Target]:
    """`native` and `all` give none: they suit any card that the toolkit knows."""
    return [
        Target(int(number), suffix == "a", kind != "-virtual", kind != "-real")
        for number, suffix, kind in re.findall(r"(\d+)([af]?)(-real|-virtual)?", listed)
    ]


def asked_for() -> str:
    """CUDAARCHS, unless it has cards too old for the course, as the one that conda sets does."""
    listed = os.environ.get("CUDAARCHS", "")
    return "" if any(target.number < OLDEST for target in parse(listed)) else listed
