"""With the identity as its design, ridge regression multiplies the data by a constant."""

from derivations import Cov, E, Eq, I, Lemma, Ne, Step, define, identity, norm, tr
from derivations.theory.means_model import b, lam, mu, n, risk_of_the_data, sigma, white_noise
from derivations.theory.normal_means import mle_risk

A = define("A", identity(n))
factor = 1 / (1 + lam)
mu_hat = define(r"\hat{\mu}_\lambda", factor * b)
risk = E(norm(mu_hat - mu) ** 2)

oracle = define(r"\lambda", sigma**2 * n / norm(mu) ** 2)
oracle_factor = 1 / (1 + oracle)
oracle_risk = E(norm(define(r"\hat{\mu}_\lambda", oracle_factor * b) - mu) ** 2)
least_risk = (1 - sigma**2 * n / (norm(mu) ** 2 + sigma**2 * n)) * sigma**2 * n

identity_design_shrinks = Lemma(
    "In the orthogonal design, ridge regression scales the data",
    given=lam > 0,
    claim=Eq(A @ (A.T @ A + lam * I) ** -1 @ A.T @ b, factor * b),
)

shrinkage_risk = Lemma(
    "The risk of scaling the data",
    given=[white_noise, lam > 0],
    claim=Eq(risk, norm(mu) ** 2 * (1 - factor) ** 2 + sigma**2 * n * factor**2),
    steps=[
        Step("=", norm(E(mu_hat) - mu) ** 2 + tr(Cov(mu_hat)), "bias and variance"),
        Step("=", ..., "the noise is white"),
    ],
)

oracle_shrinkage_risk = Lemma(
    "The risk at the oracle penalty",
    given=[white_noise, Ne(mu, 0)],
    claim=Eq(oracle_risk, least_risk),
    steps=[
        Step(
            "=",
            norm(mu) ** 2 * (1 - oracle_factor) ** 2 + sigma**2 * n * oracle_factor**2,
            "the risk of scaling",
            by=shrinkage_risk,
        ),
        Step("=", ..., "substitute the penalty"),
    ],
)

oracle_shrinkage_beats_mle = Lemma(
    "Oracle shrinkage beats the raw data",
    given=[white_noise, Ne(mu, 0)],
    claim=oracle_risk < risk_of_the_data,
    steps=[
        Step("=", least_risk, "the oracle risk", by=oracle_shrinkage_risk),
        Step("<", sigma**2 * n, "the first factor is below 1"),
        Step("=", ..., "the risk of the data", by=mle_risk),
    ],
)

oracle_shrinkage_is_best = Lemma(
    "No penalty does better than the oracle",
    given=[white_noise, lam > 0],
    claim=risk >= least_risk,
    steps=[
        Step("=", shrinkage_risk.claim.right, "the risk of scaling", by=shrinkage_risk),
        Step(
            "=",
            least_risk + (lam * norm(mu) ** 2 - sigma**2 * n) ** 2 / ((1 + lam) ** 2 * (norm(mu) ** 2 + sigma**2 * n)),
            "complete the square",
        ),
        Step(">=", ..., "a square is not negative"),
    ],
)
