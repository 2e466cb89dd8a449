import numpy as np
import pytest

from derivations.report.plots import plots


@pytest.fixture(scope="module")
def by_name():
    return {plot.name: plot for plot in plots()}


def test_simulated_points_lie_on_the_lemmas_curves(by_name):
    simulated = [curve for plot in by_name.values() for curve in plot.curves if curve.points]
    assert len(simulated) == 8
    for curve in simulated:
        errors = np.abs(np.interp(curve.sampled, curve.x, curve.y) - curve.points)
        assert 0 < errors.max() < 0.12 * max(curve.y), curve.label


def test_the_risk_is_the_sum_of_its_parts_and_stays_below_the_bounds(by_name):
    plot = by_name["ridge-risk"]
    risk, bias, variance, bound = (np.array(curve.y) for curve in plot.curves)
    (_, oracle, usual), (_, _, sharp) = plot.marks
    assert risk == pytest.approx(bias + variance) and all(risk < bound)
    assert np.interp(oracle, plot.curves[0].x, risk) < sharp == pytest.approx(usual / 2)
    assert usual == pytest.approx(bound.min(), rel=0.01)


def test_james_stein_has_the_risk_2_at_the_origin_and_stays_between_the_others(by_name):
    james_stein, likelihood, oracle = (np.array(curve.y) for curve in by_name["james-stein"].curves)
    assert james_stein[0] == pytest.approx(2, abs=0.02)
    assert all(oracle < james_stein) and all(james_stein < likelihood)
