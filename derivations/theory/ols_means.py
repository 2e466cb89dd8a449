"""The projection of the data as an estimate of their mean."""

from derivations import Cov, E, Eq, Lemma, Step, define, norm, pinv, rank, tr
from derivations.theory.means_model import A, Pi, any_noise, b, mu, n, risk_of_the_data, sigma, white_noise
from derivations.theory.normal_means import mle_risk
from derivations.theory.projection import (
    approximation_error,
    projector_is_idempotent,
    pythagoras,
    trace_of_projector_is_rank,
)

mu_hat = define(r"\hat{\mu}", Pi @ b)
risk = E(norm(mu_hat - mu) ** 2)

ols_error_splits = Lemma(
    "The error of least squares is approximation error plus estimation error",
    claim=Eq(norm(mu_hat - mu) ** 2, approximation_error + norm(mu_hat - Pi @ mu) ** 2),
    steps=[
        Step("=", norm(A @ pinv(A) @ b - mu) ** 2, "the estimate lies in the column space"),
        Step("=", ..., "Pythagoras", by=pythagoras),
    ],
)

ols_risk_splits = Lemma(
    "The risk of least squares is approximation error, squared bias and variance",
    given=any_noise,
    claim=Eq(risk, approximation_error + norm(E(mu_hat) - Pi @ mu) ** 2 + E(norm(mu_hat - E(mu_hat)) ** 2)),
    steps=[
        Step("=", approximation_error + E(norm(mu_hat - Pi @ mu) ** 2), "Pythagoras", by=ols_error_splits),
        Step("=", ..., "bias and variance"),
    ],
)

ols_mean = Lemma(
    "Least squares is unbiased for the projected mean",
    given=any_noise,
    claim=Eq(E(mu_hat), Pi @ mu),
    steps=[Step("=", Pi @ E(b), "linearity")],
)

ols_covariance = Lemma(
    "The covariance of the fitted values",
    given=any_noise,
    claim=Eq(Cov(mu_hat), Pi @ Cov(b) @ Pi.T),
    steps=[
        Step("=", E(Pi @ (b - mu) @ (b - mu).T @ Pi.T), "definition of the covariance", by=ols_mean),
        Step("=", ..., "linearity"),
    ],
)

ols_covariance_isotropic = Lemma(
    "The covariance of the fitted values under white noise",
    given=white_noise,
    claim=Eq(Cov(mu_hat), sigma**2 * Pi),
    steps=[
        Step("=", sigma**2 * Pi @ Pi.T, "the noise is white", by=ols_covariance),
        Step("=", ..., "a symmetric, idempotent matrix", by=projector_is_idempotent),
    ],
)

ols_variance_is_rank = Lemma(
    "Each dimension of the column space costs one noise variance",
    given=white_noise,
    claim=Eq(tr(Cov(mu_hat)), sigma**2 * rank(A)),
    steps=[
        Step("=", sigma**2 * tr(Pi), "the noise is white", by=ols_covariance_isotropic),
        Step("=", ..., "the trace of a projector", by=trace_of_projector_is_rank),
    ],
)

ols_risk = Lemma(
    "The risk of least squares, at any rank",
    given=white_noise,
    claim=Eq(risk, approximation_error + sigma**2 * rank(A)),
    steps=[
        Step("=", approximation_error + E(norm(mu_hat - Pi @ mu) ** 2), "Pythagoras", by=ols_error_splits),
        Step("=", approximation_error + tr(Cov(mu_hat)), "there is no bias", by=ols_mean),
        Step("=", ..., "the variance", by=ols_variance_is_rank),
    ],
)

ols_beats_mle_near_the_column_space = Lemma(
    "Least squares beats the raw data if the mean is near the column space",
    given=[white_noise, approximation_error < sigma**2 * (n - rank(A))],
    claim=risk < risk_of_the_data,
    steps=[
        Step("=", ols_risk.claim.right, "the risk of least squares", by=ols_risk),
        Step("<", sigma**2 * n, "by hypothesis"),
        Step("=", ..., "the risk of the data", by=mle_risk),
    ],
)

ols_is_mle_at_full_row_rank = Lemma(
    "At full row rank, least squares returns the data",
    given=Eq(rank(A), n),
    claim=Eq(mu_hat, b),
)
