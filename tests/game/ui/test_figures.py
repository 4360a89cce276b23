from decimal import ROUND_HALF_UP, Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from game.commands.tables import number
from game.ui.figures import figure
from solvers.teaching.numbers import rounded


@settings(derandomize=True)
@given(st.integers(-(10**7), 10**7).filter(bool))
def test_a_half_is_rounded_away_from_zero_as_by_hand(hundredths):
    half = Decimal(hundredths) / 100 + Decimal("0.005")
    by_hand = half.quantize(Decimal("0.01"), ROUND_HALF_UP)
    for text in (figure(float(half)), rounded(float(half)), number(float(half), 2)):
        assert Decimal(text.replace("−", "-").replace(",", "")) == by_hand


def test_what_is_below_a_half_is_rounded_down():
    assert [figure(each) for each in (0.6249999, -0.6249999, 0.0, -0.0)] == ["0.62", "−0.62", "0.00", "0.00"]
