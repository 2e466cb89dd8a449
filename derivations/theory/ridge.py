"""What the penalty does to the estimate of the parameter."""

from derivations import (
    E,
    Eq,
    I,
    Lemma,
    Matrix,
    Step,
    Sum,
    Vector,
    argmin,
    define,
    diagonal,
    grad,
    identity,
    index,
    norm,
    tr,
)
from derivations.theory.linear_model import (
    Sigma_hat,
    X,
    d,
    eps,
    full_rank,
    lam,
    n,
    sigma,
    theta,
    theta_star,
    white_noise,
    y,
)

shifted = Sigma_hat + lam * I
smoother = 1 / n * shifted**-1 @ X.T
theta_hat = define(r"\hat{\theta}_\lambda", smoother @ y)
excess_risk = E(norm(theta_hat - theta_star, Sigma_hat) ** 2)
squared_bias = lam**2 * theta_star.T @ shifted**-2 @ Sigma_hat @ theta_star
degrees_of_freedom = tr(Sigma_hat**2 @ shifted**-2)
variance = sigma**2 / n * degrees_of_freedom

responses = Vector("y", n)

ridge_is_the_unique_minimiser = Lemma(
    "The penalised risk has one minimiser",
    given=lam > 0,
    claim=Eq(argmin(1 / n * norm(responses - X @ theta) ** 2 + lam * norm(theta) ** 2, theta), smoother @ responses),
    steps=[
        Step("=", argmin(theta.T @ shifted @ theta - 2 / n * responses.T @ X @ theta, theta), "drop the constant"),
        Step("=", ..., "the quadratic form is positive definite"),
    ],
)

ridge_conventions_differ_by_n = Lemma(
    "The two conventions for the penalty differ by the factor n",
    given=lam > 0,
    claim=Eq(define(theta_hat.name, smoother @ responses), (X.T @ X + n * lam * I) ** -1 @ X.T @ responses),
)

ridge_parameter_mean = Lemma(
    "The mean of the ridge estimate",
    given=[lam > 0, white_noise],
    claim=Eq(E(theta_hat), theta_star - lam * shifted**-1 @ theta_star),
    steps=[
        Step("=", shifted**-1 @ Sigma_hat @ theta_star, "the noise has mean zero"),
        Step("=", shifted**-1 @ (shifted - lam * I) @ theta_star, "add and subtract the penalty"),
        Step("=", ..., "the inverse cancels"),
    ],
)

ridge_bias = Lemma(
    "The squared bias of ridge regression",
    given=[lam > 0, white_noise],
    claim=Eq(norm(E(theta_hat) - theta_star, Sigma_hat) ** 2, squared_bias),
    steps=[
        Step("=", lam**2 * norm(shifted**-1 @ theta_star, Sigma_hat) ** 2, "the mean", by=ridge_parameter_mean),
        Step("=", ..., "the matrices commute"),
    ],
)

ridge_variance = Lemma(
    "The variance of ridge regression",
    given=[lam > 0, white_noise],
    claim=Eq(E(norm(theta_hat - E(theta_hat), Sigma_hat) ** 2), variance),
    steps=[
        Step("=", E(norm(smoother @ eps, Sigma_hat) ** 2), "only the noise is random"),
        Step("=", sigma**2 / n * tr(Sigma_hat @ shifted**-1 @ Sigma_hat @ shifted**-1), "the noise is white"),
        Step("=", ..., "the matrices commute"),
    ],
)

ridge_excess_risk = Lemma(
    "The excess risk of ridge regression",
    given=[lam > 0, white_noise],
    claim=Eq(excess_risk, squared_bias + variance),
    steps=[
        Step("=", ridge_bias.claim.left + ridge_variance.claim.left, "bias and variance"),
        Step("=", ..., "the two terms", by=[ridge_bias, ridge_variance]),
    ],
)

a_small_penalty_beats_ols = Lemma(
    "A small enough penalty always beats least squares",
    given=[full_rank, white_noise, lam > 0, lam * norm(theta_star) ** 2 <= 2 * sigma**2 / n],
    claim=excess_risk < sigma**2 * d / n,
    steps=[
        Step("=", squared_bias + variance, "the excess risk", by=ridge_excess_risk),
        Step(
            "=",
            sigma**2 * d / n + squared_bias - sigma**2 / n * tr((2 * lam * Sigma_hat + lam**2 * I) @ shifted**-2),
            "the variance is that of least squares, less a saving",
        ),
        Step("<", ..., "the trace bounds the quadratic form, so the saving exceeds the squared bias"),
    ],
)

V, D = Matrix("V", d, d), Matrix("D", d, d)
e, i = diagonal(D, "e"), index("i", d)
diagonalised = define(Sigma_hat.name, V @ D @ V.T)

degrees_of_freedom_by_eigenvalues = Lemma(
    "The degrees of freedom as a sum over eigenvalues",
    given=[Eq(V.T @ V, I), e, D >= 0, lam > 0],
    claim=Eq(tr(diagonalised**2 @ (diagonalised + lam * I) ** -2), Sum(e[i] ** 2 / (e[i] + lam) ** 2, i)),
    steps=[
        Step("=", tr(V @ D**2 @ (D + lam * I) ** -2 @ V.T), "V is orthogonal"),
        Step("=", tr(D**2 @ (D + lam * I) ** -2), "the trace is cyclic"),
        Step("=", ..., "entry by entry"),
    ],
)

degrees_of_freedom_at_most_d = Lemma(
    "Ridge regression has at most d degrees of freedom",
    given=lam > 0,
    claim=degrees_of_freedom <= d,
    steps=[Step("<=", tr(identity(d)), "no eigenvalue exceeds 1"), Step("=", ...)],
)

degrees_of_freedom_below_d = Lemma(
    "Ridge regression has fewer than d degrees of freedom",
    given=lam > 0,
    claim=degrees_of_freedom < d,
    steps=[
        Step("=", d - 2 * lam * tr(Sigma_hat @ shifted**-2) - lam**2 * tr(shifted**-2), "complete the square"),
        Step("<", ..., "the penalty is positive"),
    ],
)

degrees_of_freedom_falls = Lemma(
    "The degrees of freedom fall with the penalty",
    given=lam > 0,
    claim=grad(degrees_of_freedom, lam) <= 0,
    steps=[
        Step("=", -2 * tr(Sigma_hat**2 @ shifted**-3), "the derivative of an inverse"),
        Step("<=", ..., "no eigenvalue is negative"),
    ],
)
