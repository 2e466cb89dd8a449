"""A bound on the risk of ridge regression in which the dimension does not appear."""

from fractions import Fraction

from derivations import E, Eq, I, Lemma, Ne, Step, Sum, define, index, norm, rows, sqrt, tr
from derivations.theory.linear_model import Sigma_hat, X, lam, n, sigma, theta_star, white_noise, y
from derivations.theory.ridge import excess_risk, ridge_excess_risk, shifted, squared_bias, variance

shrinker = shifted**-2 * lam @ Sigma_hat
bias_bound = lam / 2 * norm(theta_star) ** 2
variance_bound = sigma**2 / (2 * lam * n) * tr(Sigma_hat)
scale = sqrt(tr(Sigma_hat) / n)

shrinkage_operator_norm = Lemma(
    "The matrix behind both bias and variance has norm at most one half",
    given=lam > 0,
    claim=norm(shrinker, "op") <= Fraction(1, 2),
    steps=[Step("<=", Fraction(1, 4), "the geometric mean is at most the arithmetic mean")],
)

ridge_bias_bound = Lemma(
    "The squared bias grows at most linearly with the penalty",
    given=lam > 0,
    claim=squared_bias <= bias_bound,
    steps=[
        Step(
            "=", lam * theta_star.T @ shifted**-2 * lam @ Sigma_hat @ theta_star, "take out one factor of the penalty"
        ),
        Step("<=", ..., "no eigenvalue exceeds one half", by=shrinkage_operator_norm),
    ],
)

ridge_variance_bound = Lemma(
    "The variance falls at least inversely with the penalty",
    given=[lam > 0, sigma > 0],
    claim=variance <= variance_bound,
    steps=[
        Step("=", sigma**2 / (lam * n) * tr(shrinker @ Sigma_hat), "put in one factor of the penalty"),
        Step("<=", ..., "no eigenvalue exceeds one half", by=shrinkage_operator_norm),
    ],
)

ridge_risk_bound = Lemma(
    "A bound on the excess risk at every penalty",
    given=[lam > 0, white_noise],
    claim=excess_risk <= bias_bound + variance_bound,
    steps=[
        Step("=", squared_bias + variance, "the excess risk", by=ridge_excess_risk),
        Step("<=", bias_bound + variance, "the bound on the bias", by=ridge_bias_bound),
        Step("<=", ..., "the bound on the variance", by=ridge_variance_bound),
    ],
)

oracle_lambda_minimises_the_bound = Lemma(
    "No penalty makes the bound smaller than the oracle penalty does",
    given=[lam > 0, sigma > 0],
    claim=bias_bound + variance_bound >= sigma * norm(theta_star) * scale,
    steps=[
        Step(
            "=",
            sigma * norm(theta_star) * scale + (lam * norm(theta_star) - sigma * scale) ** 2 / (2 * lam),
            "complete the square",
        ),
        Step(">=", ..., "a square is not negative"),
    ],
)

oracle = define(r"\lambda", sigma / norm(theta_star) * scale)
oracle_exists = [Ne(theta_star, 0), Ne(X, 0)]
at_oracle = Sigma_hat + oracle * I
oracle_risk = E(norm(define(r"\hat{\theta}_\lambda", 1 / n * at_oracle**-1 @ X.T @ y) - theta_star, Sigma_hat) ** 2)

oracle_lambda_bound = Lemma(
    "The excess risk at the oracle penalty",
    given=[white_noise, oracle_exists],
    claim=oracle_risk <= sigma * norm(theta_star) * scale,
    steps=[
        Step(
            "<=",
            oracle / 2 * norm(theta_star) ** 2 + sigma**2 / (2 * oracle * n) * tr(Sigma_hat),
            "the bound at every penalty",
            by=ridge_risk_bound,
        ),
        Step("=", ..., "the oracle makes the two terms equal"),
    ],
)

oracle_lambda_bound_sharp = Lemma(
    "The oracle bound holds with half its usual constant",
    given=[white_noise, oracle_exists],
    claim=oracle_risk <= sigma / 2 * norm(theta_star) * scale,
    steps=[
        Step(
            "=",
            oracle**2 * theta_star.T @ at_oracle**-2 @ Sigma_hat @ theta_star
            + sigma**2 / n * tr(Sigma_hat**2 @ at_oracle**-2),
            "the excess risk",
            by=ridge_excess_risk,
        ),
        Step(
            "<=",
            oracle / 4 * norm(theta_star) ** 2 + sigma**2 / (4 * oracle * n) * tr(Sigma_hat),
            "the eigenvalues are in fact at most a quarter",
        ),
        Step("=", ..., "the oracle makes the two terms equal"),
    ],
)

x, i = rows(X, "x"), index("i", n)

trace_is_mean_squared_row_length = Lemma(
    "The trace in the bound is the mean squared length of the inputs",
    given=x,
    claim=Eq(tr(Sigma_hat), 1 / n * Sum(norm(x[i]) ** 2, i)),
    steps=[
        Step("=", 1 / n * tr(Sum(x[i] @ x[i].T, i)), "row by row"),
        Step("=", ..., "a squared norm is a trace"),
    ],
)
