"""Shrinkage by a factor that is estimated from the data, analysed with Stein's identity."""

from derivations import E, Eq, Lemma, Step, define, norm
from derivations.theory.means_model import b, gaussian_noise, mu, n, risk_of_the_data, sigma, white_noise
from derivations.theory.normal_means import mle_risk_gaussian

mu_hat = define(r"\hat{\mu}", (1 - (n - 2) * sigma**2 / norm(b) ** 2) * b)
risk = E(norm(mu_hat - mu) ** 2)
inverse_moment = E(1 / norm(b) ** 2)
cross_moment = E((b - mu).T @ b / norm(b) ** 2)

squared_norm_is_easy_to_estimate = Lemma(
    "An unbiased estimate of the squared length of the mean",
    given=white_noise,
    claim=Eq(E(norm(b) ** 2 - sigma**2 * n), norm(mu) ** 2),
    steps=[
        Step("=", norm(mu) ** 2 + risk_of_the_data - sigma**2 * n, "bias and variance"),
        Step("=", ..., "the noise is white"),
    ],
)

stein_identity_for_the_shrinker = Lemma(
    "Stein's identity for the direction of shrinkage",
    given=[gaussian_noise, n >= 3],
    claim=Eq(cross_moment, sigma**2 * (n - 2) * inverse_moment),
    steps=[
        Step("=", sigma**2 * E(n / norm(b) ** 2 - 2 * b.T @ b / norm(b) ** 4), "Stein's identity gives the divergence"),
        Step("=", ..., "collect the terms"),
    ],
)

james_stein_risk = Lemma(
    "The risk of the James–Stein estimator",
    given=[gaussian_noise, n >= 3],
    claim=Eq(risk, sigma**2 * n - (n - 2) ** 2 * sigma**4 * inverse_moment),
    steps=[
        Step(
            "=",
            risk_of_the_data - 2 * (n - 2) * sigma**2 * cross_moment + (n - 2) ** 2 * sigma**4 * inverse_moment,
            "expand the square",
        ),
        Step(
            "=",
            risk_of_the_data - (n - 2) ** 2 * sigma**4 * inverse_moment,
            "Stein's identity",
            by=stein_identity_for_the_shrinker,
        ),
        Step("=", ..., "the risk of the data", by=mle_risk_gaussian),
    ],
)

james_stein_beats_mle = Lemma(
    "From three dimensions on, James–Stein beats maximum likelihood at every mean",
    given=[gaussian_noise, n >= 3],
    claim=risk < risk_of_the_data,
    steps=[
        Step("=", james_stein_risk.claim.right, "the James–Stein risk", by=james_stein_risk),
        Step("<", sigma**2 * n, "a positive variable has a positive mean"),
        Step("=", ..., "the risk of the data", by=mle_risk_gaussian),
    ],
)
