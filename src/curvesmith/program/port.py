"""The digit source of a recoding that has no hardware: the caller puts the digits on a port."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from curvesmith.errors import CheckError
from curvesmith.program.block import Scalar
from curvesmith.program.digits import DigitSource, Recoding


@dataclass(frozen=True)
class PortDigits(DigitSource):
    """`function` gives k's digits in base 2, lowest first: 0, or up to ±`largest` and, with `odd`, odd."""

    function: Callable[[int], Sequence[int]]
    largest: int
    odd: bool
    signed = True

    @property
    def count(self) -> int:
        return self.bits + 2

    @property
    def digit_bits(self) -> int:
        return self.largest.bit_length() + 1

    @property
    def entries(self) -> int:
        return self.index(self.largest) + 1

    @cached_property
    def density(self) -> float:
        """The share of digits that are not zero, from a sample."""
        samples = [self.recode(Random(seed).getrandbits(self.bits)).digits for seed in range(20)]
        return sum(digit != 0 for digits in samples for digit in digits) / (20 * self.bits)

    def index(self, digit: int) -> int:
        return max(0, abs(digit) - 1) >> self.odd

    def recode(self, k: int, scalar: Scalar = Scalar.SECRET) -> Recoding:
        digits = self.function(k)
        if not isinstance(digits, Sequence) or not all(isinstance(digit, int) for digit in digits):
            raise CheckError("the recoding must return a list of integers, the least significant first")
        digits = list(digits)
        while digits and not digits[-1]:
            digits.pop()
        if strays := [d for d in digits if abs(d) > self.largest or (d and self.odd and d % 2 == 0)]:
            raise CheckError(f"the recoding gave the digit {strays[0]}; see recoder.largest and recoder.odd")
        if len(digits) > self.count or sum(digit << place for place, digit in enumerate(digits)) != k:
            raise CheckError(
                f"the recoding's digits must sum to k, lowest first, and be at most {self.count}"
            )
        return Recoding(digits[::-1], zero=not digits)

    def packed(self, k: int) -> int:
        digits = enumerate(reversed(self.recode(k).digits))
        return sum(digit % (1 << self.digit_bits) << place * self.digit_bits for place, digit in digits)
