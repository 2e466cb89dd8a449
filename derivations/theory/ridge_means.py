"""Ridge regression as a linear smoother of the data."""

from derivations import Cov, E, Eq, I, Lemma, Step, Vector, define, identity, norm, rank, tr
from derivations.theory.means_model import A, Pi, any_noise, b, d, lam, mu, sigma, white_noise
from derivations.theory.projection import approximation_error, pythagoras, trace_of_projector_is_rank

w = Vector("w", d)
system = A.T @ A + lam * I
H = define("H", A @ system**-1 @ A.T)
mu_hat = define(r"\hat{\mu}_\lambda", H @ b)
estimation_error = norm(mu_hat - Pi @ mu) ** 2

ridge_system_is_positive_definite = Lemma(
    "The ridge system is positive definite",
    given=lam > 0,
    claim=system > 0,
    steps=[
        Step(">=", lam * identity(d), "a Gram matrix is semidefinite"),
        Step(">", ..., "the penalty is positive"),
    ],
)

ridge_solution_is_unique = Lemma(
    "The ridge system has one solution",
    given=[lam > 0, Eq(system @ w, A.T @ b)],
    claim=Eq(w, system**-1 @ A.T @ b),
    steps=[
        Step("=", system**-1 @ system @ w, "the system is invertible", by=ridge_system_is_positive_definite),
        Step("=", ..., "by hypothesis"),
    ],
)

ridge_error_splits = Lemma(
    "The error of ridge regression is approximation error plus estimation error",
    given=lam > 0,
    claim=Eq(norm(mu_hat - mu) ** 2, approximation_error + estimation_error),
    steps=[
        Step("=", norm(A @ system**-1 @ A.T @ b - mu) ** 2, "the estimate lies in the column space"),
        Step("=", ..., "Pythagoras", by=pythagoras),
    ],
)

ridge_bias_variance_split = Lemma(
    "The estimation error of ridge regression is squared bias plus variance",
    given=[lam > 0, any_noise],
    claim=Eq(E(estimation_error), norm(E(mu_hat) - Pi @ mu) ** 2 + E(norm(mu_hat - E(mu_hat)) ** 2)),
)

ridge_mean = Lemma(
    "The mean of the ridge fit",
    given=[lam > 0, any_noise],
    claim=Eq(E(mu_hat), H.body @ mu),
    steps=[Step("=", H @ E(b), "linearity"), Step("=", ..., "definition of H")],
)

ridge_covariance = Lemma(
    "The covariance of the ridge fit",
    given=[lam > 0, any_noise],
    claim=Eq(Cov(mu_hat), H @ Cov(b) @ H),
    steps=[Step("=", H @ Cov(b) @ H.T, "the covariance of a linear map"), Step("=", ..., "H is symmetric")],
)

ridge_covariance_isotropic = Lemma(
    "The covariance of the ridge fit under white noise",
    given=[lam > 0, white_noise],
    claim=Eq(Cov(mu_hat), sigma**2 * H.body**2),
    steps=[Step("=", sigma**2 * H**2, "the noise is white", by=ridge_covariance), Step("=", ..., "definition of H")],
)

ridge_variance_is_below_ols = Lemma(
    "Ridge regression has no more variance than least squares",
    given=[lam > 0, white_noise],
    claim=tr(Cov(mu_hat)) <= sigma**2 * rank(A),
    steps=[
        Step("=", sigma**2 * tr(H**2), "the noise is white", by=ridge_covariance_isotropic),
        Step("<=", sigma**2 * tr(Pi), "H shrinks within the column space"),
        Step("=", ..., "the trace of a projector", by=trace_of_projector_is_rank),
    ],
)
