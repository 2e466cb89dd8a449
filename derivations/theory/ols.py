"""The algebra of least squares, for any responses."""

from derivations import (
    Eq,
    I,
    Lemma,
    Step,
    Sum,
    Vector,
    argmin,
    define,
    grad,
    identity,
    index,
    norm,
    pinv,
    rank,
    rows,
    tr,
)
from derivations.theory.linear_model import P, X, d, full_rank, gram_inverse, n, theta
from derivations.theory.projection import full_rank_projector

y = Vector("y", n)
x, i = rows(X, "x"), index("i", n)
theta_hat = define(r"\hat{\theta}", gram_inverse @ X.T @ y)
empirical_risk = 1 / n * norm(y - X @ theta) ** 2

empirical_risk_as_a_norm = Lemma(
    "The empirical risk in matrix form",
    given=x,
    claim=Eq(1 / n * Sum((y[i] - x[i].T @ theta) ** 2, i), empirical_risk),
)

full_column_rank_needs_enough_rows = Lemma(
    "Full column rank needs at least as many rows as columns",
    given=full_rank,
    claim=d <= n,
    steps=[Step("=", rank(X), "by hypothesis"), Step("<=", ..., "the rank is at most the number of rows")],
)

empirical_risk_gradient = Lemma(
    "The gradient of the empirical risk",
    claim=Eq(grad(empirical_risk, theta), 2 / n * X.T @ (X @ theta - y)),
    steps=[
        Step("=", grad(1 / n * (y.T @ y - 2 * y.T @ X @ theta + theta.T @ X.T @ X @ theta), theta), "expand"),
        Step("=", ..., "a linear and a quadratic form"),
    ],
)

ols_is_the_unique_minimiser = Lemma(
    "At full column rank, least squares has one solution",
    given=full_rank,
    claim=Eq(argmin(empirical_risk, theta), theta_hat.body),
    steps=[
        Step("=", argmin(norm(X @ (theta - theta_hat.body)) ** 2, theta), "complete the square, and drop constants"),
        Step("=", ..., "the columns are independent"),
    ],
)

ols_prediction_is_the_projection = Lemma(
    "The fitted values are the projection of the responses",
    given=full_rank,
    claim=Eq(X @ theta_hat, X @ pinv(X) @ y),
    steps=[
        Step("=", X @ gram_inverse @ X.T @ y, "definition of the estimate"),
        Step("=", ..., "the projector at full rank", by=full_rank_projector),
    ],
)

ols_residual_is_orthogonal = Lemma(
    "The residuals are orthogonal to the design",
    given=full_rank,
    claim=Eq(X.T @ (y - X @ theta_hat), 0),
    steps=[
        Step("=", X.T @ y - X.T @ X @ gram_inverse @ X.T @ y, "definition of the estimate"),
        Step("=", ..., "the inverse cancels"),
    ],
)

hat_matrix_trace = Lemma(
    "The trace of the hat matrix counts the parameters",
    given=full_rank,
    claim=Eq(tr(P), d),
    steps=[
        Step("=", tr(gram_inverse @ X.T @ X), "the trace is cyclic"),
        Step("=", tr(identity(d)), "the inverse cancels"),
    ],
)

residual_maker_trace = Lemma(
    "The residuals have n - d degrees of freedom",
    given=full_rank,
    claim=Eq(tr((P - I) @ (P - I).T), n - d),
    steps=[
        Step("=", tr(I - P), "P is symmetric and idempotent"),
        Step("=", ..., "the trace of the hat matrix", by=hat_matrix_trace),
    ],
)
