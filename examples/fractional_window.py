"""A recoding of your own: Möller's signed fractional window, with the digits 0, ±1, ±3 and ±5.

The core takes these digits through a port, so its cycles leave the recoding out.

curvesmith build examples/fractional_window.toml -o build/fractional-window
"""


def recode(k: int) -> list[int]:
    """The least significant digit first."""
    digits = []
    while k:
        digit = 0
        if k % 2:
            digit = (k + 8) % 16 - 8
            if abs(digit) > 5:
                digit = (k + 4) % 8 - 4
        digits.append(digit)
        k = (k - digit) // 2
    return digits
