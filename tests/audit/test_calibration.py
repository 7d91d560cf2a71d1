import random
from itertools import islice
from statistics import fmean, quantiles

import pytest

from rentaldue.audit.calibration import MAX_ROWS, calibrate, control_skill
from rentaldue.audit.estimator import Forecast, draws
from rentaldue.errors import InputError


def rows(confidence, right, total, keyless=False):
    return [Forecast(confidence, row < right, keyless) for row in range(total)]


def brier(sample):
    return fmean((row.confidence - row.right) ** 2 for row in sample)


def skill(sample):
    rate = fmean(row.right for row in sample)
    return 1 - brier(sample) / brier([row._replace(confidence=rate) for row in sample])


def textbook_interval(sample, statistic):
    generator, values = random.Random(26), []
    for _ in range(2000):
        again = [sample[generator.randrange(len(sample))] for _ in sample]
        try:
            values.append(statistic(again))
        except (ZeroDivisionError, ValueError):
            continue
    cuts = quantiles(values, n=40, method="inclusive")
    return pytest.approx((cuts[0], cuts[-1]), abs=0.000051)


@pytest.mark.parametrize("size", [1, 2, 60, 64, 65, 1000])
def test_the_draws_are_randranges(size):
    generator = random.Random(26)
    assert list(islice(draws(size), 500)) == [generator.randrange(size) for _ in range(500)]


def test_lopsided_rows_match_the_textbook():
    sample = rows(0.97, 18, 19) + rows(0.31, 1, 5, True) + rows(0.72, 4, 6, True)
    found = calibrate(sample)
    assert (found.brier, found.skill) == (round(brier(sample), 3), round(skill(sample), 3))
    assert found.brier_ci95 == textbook_interval(sample, brier)
    assert found.skill_ci95 == textbook_interval(sample, skill)
    assert found.keyless_skill == round(skill(sample[19:]), 3)
    assert found.keyless_skill_ci95 == textbook_interval(
        sample, lambda again: skill([row for row in again if row.keyless])
    )
    assert found.deciles["30-40"].ci95 == textbook_interval(
        sample, lambda again: fmean([row.right for row in again if row.confidence == 0.31])
    )


def test_a_decile_includes_its_lower_edge_and_the_last_includes_one():
    deciles = [Forecast(percent / 100, True).decile for percent in range(101)]
    assert deciles == [*(percent // 10 for percent in range(100)), 9]


@pytest.mark.parametrize("right", [0, 12])
def test_skill_is_undefined_when_all_or_none_are_right(right):
    found = calibrate(rows(0.8, right, 12))
    assert (found.skill, found.skill_ci95, found.skill_above_zero) == (None, None, None)
    assert control_skill(found, 0.5) is None


def test_each_floor_withholds_its_figure():
    assert calibrate([]).brier is None
    assert calibrate(rows(0.8, 2, 4) + rows(0.2, 2, 5)).deciles["80-90"].observed is None
    assert calibrate(rows(0.8, 2, 5)).deciles["80-90"].observed == 0.4
    assert calibrate(rows(0.8, 5, 9)).skill is None
    assert calibrate(rows(0.8, 5, 10)).skill == -0.36
    assert calibrate(rows(0.8, 5, 9, True) + rows(0.8, 5, 9)).keyless_skill is None
    assert calibrate(rows(0.9, 2, 19, True) + rows(0.9, 19, 20)).keyless_harder is None
    assert calibrate(rows(0.9, 2, 20, True) + rows(0.9, 19, 20)).keyless_harder is True


def test_overconfidence_needs_two_of_the_top_three_deciles():
    assert calibrate(rows(0.95, 2, 20)).overconfident is None
    assert calibrate(rows(0.95, 2, 20) + rows(0.75, 15, 20)).overconfident is False
    assert calibrate(rows(0.95, 2, 20) + rows(0.75, 2, 20)).overconfident is True


def test_a_control_near_the_hit_rate_reaches_zero_and_a_far_one_does_not():
    arm = calibrate(rows(0.8, 36, 60))
    assert control_skill(arm, 0.609)[1] == 0
    assert control_skill(arm, 0.9)[1] < -0.1


def test_too_many_rows_are_refused():
    with pytest.raises(InputError, match="limit of 50,000"):
        calibrate(rows(0.8, 1, MAX_ROWS + 1))
