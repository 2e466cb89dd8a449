"""The data as their own estimate, and the split of a risk into bias and variance."""

from derivations import Cov, E, Eq, Lemma, Step, Vector, argmin, identity, norm, tr
from derivations.theory.means_model import any_noise, b, gaussian_noise, n, risk_of_the_data, sigma, white_noise

a, m = Vector("a", n), Vector("m", n)
spread = E(norm(b - E(b)) ** 2)

spread_is_trace_of_covariance = Lemma(
    "The spread about the mean is the trace of the covariance",
    given=any_noise,
    claim=Eq(spread, tr(Cov(b))),
    steps=[
        Step("=", E(tr((b - E(b)) @ (b - E(b)).T)), "a squared norm is a trace"),
        Step("=", tr(E((b - E(b)) @ (b - E(b)).T)), "the trace is linear"),
        Step("=", ..., "definition of the covariance"),
    ],
)

bias_variance = Lemma(
    "Mean squared error is squared bias plus variance",
    given=any_noise,
    claim=Eq(E(norm(b - a) ** 2), norm(E(b) - a) ** 2 + spread),
    steps=[
        Step("=", norm(E(b) - a) ** 2 + 2 * (E(b) - a).T @ E(b - E(b)) + spread, "expand about the mean"),
        Step("=", ..., "the cross term has mean zero"),
    ],
)

mle_risk = Lemma(
    "The risk of the data as their own estimate",
    given=white_noise,
    claim=Eq(risk_of_the_data, sigma**2 * n),
    steps=[
        Step("=", tr(Cov(b)), "the estimate is unbiased", by=spread_is_trace_of_covariance),
        Step("=", sigma**2 * tr(identity(n)), "the noise is white"),
    ],
)

mle_risk_gaussian = Lemma(
    "The risk of the maximum likelihood estimate under Gaussian noise",
    given=gaussian_noise,
    claim=Eq(risk_of_the_data, sigma**2 * n),
    by=mle_risk,
)

mle_minimises_the_squared_distance = Lemma(
    "The data maximise the Gaussian likelihood",
    given=sigma > 0,
    claim=Eq(argmin(1 / (2 * sigma**2) * norm(b - m) ** 2, m), b),
)
