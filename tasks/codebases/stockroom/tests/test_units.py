import pytest

from stockroom import BadInput
from stockroom.units import describe, parse_packs, to_pieces

PACKS = {"box": 12, "case": 144}


def test_packs_are_parsed():
    assert parse_packs("box=12;case=144;") == [("box", 12), ("case", 144)]
    with pytest.raises(BadInput):
        parse_packs("box")


def test_part_of_a_pack_converts():
    assert to_pieces("2.5", "Box", PACKS) == 30


@pytest.mark.parametrize("amount, unit", [("0.1", "box"), (0, "each"), ("x", "box"), (1, "drum")])
def test_bad_quantities_are_refused(amount, unit):
    with pytest.raises(BadInput):
        to_pieces(amount, unit, PACKS)


def test_quantities_are_spelled_out():
    assert describe(171, PACKS) == "1 case + 2 box + 3 each"
    assert describe(0, PACKS) == "0 each"
