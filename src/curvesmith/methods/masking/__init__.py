"""The scalar multiplications of a protected core. docs/protection.md says what each part is against."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from curvesmith import formulas
from curvesmith.errors import InputError
from curvesmith.language.projective import has_complete_formulas
from curvesmith.methods.job import Job
from curvesmith.methods.ladder import key_agreement
from curvesmith.methods.masking import agreement, comb, window
from curvesmith.methods.masking.ladder import CompleteLadder, MaskedLadder, XOnlyLadder
from curvesmith.methods.masking.scaffold import Scaffold
from curvesmith.methods.masking.small_order import stand_in
from curvesmith.program.digits import blinder_bits
from curvesmith.program.masked import Blinding, MaskedDigits
from curvesmith.program.structure import Body, Program


class Masking:
    """`names` are those of the core's library operations. Any method but the ladder runs as windows."""

    def __init__(self, job: Job, names: Sequence[str]) -> None:
        job = replace(job, stand_in=stand_in(job.curve))
        if not job.curve.cofactor:  # the point then needs the subgroup test, which only the ladder has
            job = replace(job, method="ladder", width=None)
        self._job = job if job.method == "ladder" else replace(job, method="window")
        # The way back from a Montgomery model would invert an unmasked image of the result.
        if job.curve.form == "edwards" and has_complete_formulas(job.curve) and job.coordinates is None:
            self._job = replace(self._job, coordinates="extended")
        self._agreements = [name for name in names if name in ("x25519", "x448")]
        self._has_nonce = "eddsa_commit" in names
        self._combs: dict[comb.Shape, comb.MaskedComb] = {}

    def method(self, blinding: Blinding = Blinding.K) -> Program:
        """kP for the secret that `blinding` names; and for k, X25519 or X448 too."""
        entries = {"kp": self._method.multiplication(blinding)}
        for name in self._agreements if blinding is Blinding.K else ():
            key_agreement(self._job, name)  # which refuses any other curve or method
            assert isinstance(self._method, XOnlyLadder)
            entries[name] = self._agreement
        return self._program(entries)

    def fixed_base(self, blinding: Blinding) -> Program | None:
        """kG, if the design has room for a table. The curve must have complete formulas."""
        if (shape := comb.shape_for(self._job, self.digits.length(blinding))) is None:
            return None
        name = "nonce's comb" if blinding is Blinding.NONCE else "comb"
        masked = self._combs.setdefault(shape, comb.MaskedComb(self._scaffold, shape, name))
        return self._program({"kp": masked.multiplication(blinding)})

    def _program(self, entries: dict[str, Body]) -> Program:
        job = self._job
        return Program(job.field, self.digits, entries, constant_time=True, programmable=job.programmable)

    @cached_property
    def _agreement(self) -> Body:
        assert isinstance(self._method, MaskedLadder)
        return agreement.key_agreement(self._method)

    @cached_property
    def _method(self) -> MaskedLadder | window.MaskedWindows:
        job = self._job
        if job.method == "window":
            return window.MaskedWindows(self._scaffold)
        if job.width is not None:
            raise InputError("method 'ladder' takes one bit at a time; leave `width` unset")
        ladders = formulas.ladder_names(job.model.shape)
        is_x_only = job.coordinates in ladders or (job.coordinates is None and ladders)
        return XOnlyLadder(self._scaffold) if is_x_only else CompleteLadder(self._scaffold)

    @cached_property
    def _scaffold(self) -> Scaffold:
        return Scaffold(self._job, self.digits)

    @cached_property
    def digits(self) -> MaskedDigits:
        job, curve = self._job, self._job.curve
        bits, limb, order = curve.scalar_bits, job.registers.bits, curve.order or 0
        if job.programmable:  # r must outlast the longest run of equal bits in any n that may be loaded
            digits = MaskedDigits(bits, bits + 32, 0, 0, bits, limb)
        else:
            group = order * (curve.cofactor or 1)
            multiples = [order, group, *(agreement.orders(curve) if self._agreements else ())]
            blinder, widest = max(map(blinder_bits, multiples)), max(multiples).bit_length()
            nonce_bits = self._has_nonce * 2 * (curve.field_bits // 8 * 8 + 8)
            cleared = bool(self._agreements) * ((curve.cofactor or 1).bit_length() - 1)
            digits = MaskedDigits(bits, blinder, order, group, widest, limb, nonce_bits, cleared)
        lengths = [digits.length(each) for each in (Blinding.K, *[Blinding.NONCE] * self._has_nonce)]
        shapes = [comb.shape_for(job, each) for each in lengths]
        lengths += [window.bits_taken(job, each) for each in lengths if job.method == "window"]
        return replace(digits, size=max([*lengths, *(shape.bits for shape in shapes if shape)]) + 1)
