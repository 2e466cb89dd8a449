"""Test error and training error of least squares, when only the noise is random."""

from derivations import (
    E,
    Eq,
    I,
    Lemma,
    Matrix,
    Step,
    Vector,
    define,
    identity,
    independent,
    minimum,
    moments,
    norm,
    sqrt,
    tr,
)
from derivations.theory.linear_model import (
    P,
    Sigma_hat,
    X,
    d,
    eps,
    full_rank,
    gram_inverse,
    n,
    sigma,
    theta,
    theta_hat,
    theta_star,
    white_noise,
    y,
)
from derivations.theory.ols import hat_matrix_trace, residual_maker_trace

R = define("R", 1 / n * E(norm(y - X @ theta) ** 2), of=theta)
excess = norm(theta - theta_star, Sigma_hat) ** 2
error = theta_hat - theta_star
excess_risk = E(norm(error, Sigma_hat) ** 2)
training_error = E(1 / n * norm(X @ theta_hat - y) ** 2)

C, eta = Matrix("C", n, n), Vector(r"\eta", n)
bounded_noise = [sigma > 0, C >= 0, C <= sigma**2 * I, moments(eps, 0, C)]

design_norm_by_its_root = Lemma(
    "The design norm is a Euclidean norm after a square root",
    claim=Eq(norm(theta, Sigma_hat) ** 2, norm(sqrt(Sigma_hat) @ theta) ** 2),
    steps=[
        Step("=", theta.T @ sqrt(Sigma_hat) @ sqrt(Sigma_hat) @ theta, "a Gram matrix has a root"),
        Step("=", ..., "the root is symmetric"),
    ],
)

design_norm_by_predictions = Lemma(
    "The design norm is the mean square of the predictions",
    claim=Eq(norm(theta, Sigma_hat) ** 2, 1 / n * norm(X @ theta) ** 2),
    steps=[Step("=", 1 / n * theta.T @ X.T @ X @ theta, "definition of the norm")],
)

fixed_design_risk = Lemma(
    "The risk is a squared distance plus the noise variance",
    given=white_noise,
    claim=Eq(R(theta), excess + sigma**2),
    steps=[
        Step("=", 1 / n * E(norm(X @ (theta_star - theta) + eps) ** 2), "the model"),
        Step("=", 1 / n * norm(X @ (theta - theta_star)) ** 2 + 1 / n * E(norm(eps) ** 2), "the noise has mean zero"),
        Step("=", ..., "the design norm", by=design_norm_by_predictions),
    ],
)

best_risk_is_the_noise = Lemma(
    "The least risk is the noise variance",
    given=white_noise,
    claim=Eq(minimum(R(theta), theta), sigma**2),
    steps=[
        Step("=", minimum(excess + sigma**2, theta), "the risk", by=fixed_design_risk),
        Step("=", ..., "the distance vanishes at the true parameter"),
    ],
)

excess_risk_is_a_norm = Lemma(
    "The excess risk is a squared distance in the design norm",
    given=white_noise,
    claim=Eq(R(theta) - R(theta_star), excess),
    by=fixed_design_risk,
)

bounded_noise_bounds_the_best_risk = Lemma(
    "A bound on the noise bounds the least risk",
    given=bounded_noise,
    claim=1 / n * E(norm(eps) ** 2) <= sigma**2,
    steps=[
        Step("=", 1 / n * tr(C), "the noise has mean zero"),
        Step("<=", 1 / n * tr(sigma**2 * identity(n)), "the trace is monotone"),
        Step("=", ...),
    ],
)

estimate, m, covariance = Vector(r"\hat{\theta}", d), Vector("m", d), Matrix("C", d, d)

bias_variance_in_the_design_norm = Lemma(
    "The excess risk of any estimator is squared bias plus variance",
    given=[covariance >= 0, moments(estimate, m, covariance)],
    claim=Eq(
        E(norm(estimate - theta_star, Sigma_hat) ** 2),
        norm(E(estimate) - theta_star, Sigma_hat) ** 2 + E(norm(estimate - E(estimate), Sigma_hat) ** 2),
    ),
)

ols_error_is_linear_in_the_noise = Lemma(
    "The error of least squares is linear in the noise",
    given=[full_rank, white_noise],
    claim=Eq(theta_hat, theta_star + gram_inverse @ X.T @ eps),
    steps=[Step("=", gram_inverse @ X.T @ y.body, "the model"), Step("=", ..., "the inverse cancels")],
)

ols_is_unbiased = Lemma(
    "Least squares is unbiased",
    given=[full_rank, white_noise],
    claim=Eq(E(theta_hat), theta_star),
    steps=[
        Step("=", theta_star + gram_inverse @ X.T @ E(eps), "linearity", by=ols_error_is_linear_in_the_noise),
        Step("=", ..., "the noise has mean zero"),
    ],
)

ols_parameter_covariance = Lemma(
    "The covariance of the least squares estimate",
    given=[full_rank, white_noise],
    claim=Eq(E(error @ error.T), sigma**2 / n * Sigma_hat**-1),
    steps=[
        Step(
            "=",
            gram_inverse @ X.T @ E(eps @ eps.T) @ X @ gram_inverse,
            "linearity",
            by=ols_error_is_linear_in_the_noise,
        ),
        Step("=", sigma**2 * gram_inverse, "the noise is white"),
    ],
)

ols_excess_risk = Lemma(
    "The excess risk of least squares",
    given=[full_rank, white_noise],
    claim=Eq(excess_risk, sigma**2 * d / n),
    steps=[
        Step("=", tr(Sigma_hat @ E(error @ error.T)), "a quadratic form is a trace"),
        Step("=", sigma**2 / n * tr(identity(d)), "the covariance", by=ols_parameter_covariance),
    ],
)

ols_excess_risk_under_bounded_noise = Lemma(
    "The excess risk of least squares under bounded noise",
    given=[full_rank, bounded_noise],
    claim=excess_risk <= sigma**2 * d / n,
    steps=[
        Step("=", 1 / n * E(norm(P @ eps) ** 2), "the error in the fit is projected noise"),
        Step("=", 1 / n * tr(P @ C @ P), "the noise has mean zero"),
        Step("<=", sigma**2 / n * tr(P), "the bound on the noise"),
        Step("=", ..., "the trace of the hat matrix", by=hat_matrix_trace),
    ],
)

ols_test_error = Lemma(
    "The error of least squares on fresh responses",
    given=[full_rank, white_noise, moments(eta, 0, sigma**2 * I), independent(eta, eps)],
    claim=Eq(E(1 / n * norm(X @ theta_star + eta - X @ theta_hat) ** 2), sigma**2 + sigma**2 * d / n),
    steps=[
        Step("=", 1 / n * E(norm(eta) ** 2) + excess_risk, "the fresh noise is independent"),
        Step("=", ..., "the excess risk", by=ols_excess_risk),
    ],
)

ols_residual_is_projected_noise = Lemma(
    "The residuals are projected noise",
    given=[full_rank, white_noise],
    claim=Eq(X @ theta_hat - y, (P - I) @ eps),
    steps=[Step("=", (P - I) @ y.body, "the model"), Step("=", ..., "P fixes the columns of X")],
)

ols_training_error = Lemma(
    "The training error of least squares",
    given=[full_rank, white_noise],
    claim=Eq(training_error, sigma**2 - sigma**2 * d / n),
    steps=[
        Step("=", 1 / n * E(norm((P - I) @ eps) ** 2), "the residuals", by=ols_residual_is_projected_noise),
        Step("=", sigma**2 / n * tr((P - I) @ (P - I).T), "the noise is white"),
        Step("=", sigma**2 / n * (n - d), "their degrees of freedom", by=residual_maker_trace),
    ],
)

ols_training_error_is_biased_down = Lemma(
    "The training error understates even the least risk",
    given=[full_rank, white_noise],
    claim=training_error < sigma**2,
    steps=[
        Step("=", ols_training_error.claim.right, "the training error", by=ols_training_error),
        Step("<", ..., "there is at least one parameter"),
    ],
)
