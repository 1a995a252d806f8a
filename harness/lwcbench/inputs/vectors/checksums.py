"""The inputs of SUPERCOP's correctness test, and the checksum of an implementation's answers."""

import ctypes
import itertools
from collections.abc import Iterable
from pathlib import Path

from lwcbench.base.vocabulary import Inputs, Operation, Sizes
from lwcbench.operations import Api

# Iterations and the longest input, of the small test and of the big one.
_SHAPES = {Operation.AUTH: ((4096, 128), (32768, 4096)), Operation.XOF: ((64, 128), (512, 16384))}
_USUAL_SHAPES = ((64, 128), (512, 4096))
_FORGERY_DRAWS = 6  # SUPERCOP's own forgeries use them up, though they change no checksum


def shape_of(test: str, api: Api) -> tuple[int, int]:
    return _SHAPES.get(api.operation, _USUAL_SHAPES)[test == "big"]


class Checksummer:
    """`library` is native/checksum/checksum.c, built."""

    def __init__(self, library: Path) -> None:
        self._native = ctypes.CDLL(str(library))
        self._native.checksum_draw.argtypes = (ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64)
        self._native.checksum_absorb.argtypes = (ctypes.c_char_p, ctypes.c_char_p, ctypes.c_size_t)

    def inputs(self, test: str, api: Api, sizes: Sizes) -> list[Inputs]:
        iterations, longest = shape_of(test, api)
        draws = itertools.count()

        def draw(count: int) -> bytes:
            drawn = ctypes.create_string_buffer(count)
            self._native.checksum_draw(drawn, count, next(draws))
            return drawn.raw

        def length() -> int:
            return int.from_bytes(draw(8), "little") % (longest + 1)

        def case() -> Inputs:
            message_bytes = length()
            ad_bytes, output_bytes = (length() if n in api.varying else 0 for n in (1, 2))
            lengths = {"message": message_bytes, "ad": ad_bytes}
            lengths |= {"nsec": sizes.nsec, "nonce": sizes.nonce, "key": sizes.key}
            values = {name: draw(n) for name, n in lengths.items() if name in api.inputs}
            for _ in range(_FORGERY_DRAWS if api.backward else 0):
                next(draws)
            return Inputs(**values, output_bytes=output_bytes)

        return [case() for _ in range(iterations)]

    def checksum(self, answers: Iterable[tuple[Inputs, bytes]], api: Api) -> str:
        """Decryption is taken to give back the inputs; the caller checks that it does."""
        state = ctypes.create_string_buffer(32)
        for inputs, output in answers:
            for part in (output, inputs.message, inputs.nsec) if api.decrypts else (output,):
                self._native.checksum_absorb(state, part, len(part))
        return state.raw.hex()
