"""Ridge regression along the singular vectors of the features."""

from derivations import (
    Cov,
    E,
    Eq,
    I,
    Lemma,
    Matrix,
    Step,
    Sum,
    columns,
    define,
    diagonal,
    dims,
    grad,
    index,
    norm,
    pinv,
    rank,
    tr,
)
from derivations.theory import means_model
from derivations.theory.means_model import b, d, lam, mu, n, sigma, white_noise

# The thin decomposition, with r positive singular values.
r = dims("r")
U, V, S = Matrix("U", n, r), Matrix("V", d, r), Matrix("S", r, r)
u, v, s, i = columns(U, "u"), columns(V, "v"), diagonal(S, "s"), index("i", r)
thin_svd = [Eq(U.T @ U, I), Eq(V.T @ V, I), u, v, s, S > 0]

A = define("A", U @ S @ V.T)
Pi = define(r"\Pi", A @ pinv(A))
H = define("H", A @ (A.T @ A + lam * I) ** -1 @ A.T)
mu_hat = define(r"\hat{\mu}_\lambda", H @ b)
shrinkage = s[i] ** 2 / (s[i] ** 2 + lam)
squared_bias = Sum((1 - shrinkage) ** 2 * (u[i].T @ mu) ** 2, i)
squared_shrinkage = Sum(shrinkage**2, i)

svd_as_a_sum = Lemma(
    "A matrix is a sum of its singular triples",
    given=thin_svd,
    claim=Eq(A, Sum(s[i] * u[i] @ v[i].T, i)),
)

svd_projector = Lemma(
    "The left singular vectors span the column space",
    given=thin_svd,
    claim=Eq(A @ pinv(A), Sum(u[i] @ u[i].T, i)),
    steps=[
        Step("=", A @ V @ S**-1 @ U.T, "invert the singular values"),
        Step("=", U @ U.T, "V has orthonormal columns"),
        Step("=", ..., "column by column"),
    ],
)

svd_rank = Lemma(
    "The rank counts the positive singular values",
    given=thin_svd,
    claim=Eq(rank(A), r),
    steps=[
        Step("=", tr(A @ pinv(A)), "the trace of a projector"),
        Step("=", tr(U @ U.T), "the projector", by=svd_projector),
        Step("=", ..., "U has orthonormal columns"),
    ],
)

# A whole basis of right singular vectors, where singular values may be zero.
basis, D = Matrix("V", d, d), Matrix("D", d, d)
vector, value, k = columns(basis, "v"), diagonal(D, "s"), index("i", d)
full_svd = [Eq(basis.T @ basis, I), vector, value]
regularised_sum = Sum((value[k] ** 2 + lam) * vector[k] @ vector[k].T, k)
gram = means_model.A.T @ means_model.A

regularised_gram_as_a_sum = Lemma(
    "The penalty shifts every eigenvalue of the Gram matrix",
    given=[full_svd, lam > 0, Eq(gram, basis @ D**2 @ basis.T)],
    claim=Eq(gram + lam * I, regularised_sum),
    steps=[
        Step("=", basis @ (D**2 + lam * I) @ basis.T, "V is orthogonal"),
        Step("=", ..., "column by column"),
    ],
)

inverse_of_a_spectral_sum = Lemma(
    "A spectral sum is inverted term by term",
    given=[full_svd, lam > 0],
    claim=Eq(regularised_sum**-1, Sum(1 / (value[k] ** 2 + lam) * vector[k] @ vector[k].T, k)),
    steps=[
        Step("=", (basis @ (D**2 + lam * I) @ basis.T) ** -1, "in matrix form"),
        Step("=", basis @ (D**2 + lam * I) ** -1 @ basis.T, "V is orthogonal"),
        Step("=", ..., "column by column"),
    ],
)

ridge_smoother_spectrum = Lemma(
    "The ridge smoother shrinks each singular direction",
    given=[thin_svd, lam > 0],
    claim=Eq(H, Sum(shrinkage * u[i] @ u[i].T, i)),
    steps=[
        Step("=", U @ S @ V.T @ (V @ S**2 @ V.T + lam * I) ** -1 @ V @ S @ U.T, "U has orthonormal columns"),
        Step("=", U @ S**2 @ (S**2 + lam * I) ** -1 @ U.T, "push V through the inverse"),
        Step("=", ..., "column by column"),
    ],
)

ridge_smoother_squared = Lemma(
    "The square of the smoother squares the shrinkage factors",
    given=[thin_svd, lam > 0],
    claim=Eq(H**2, Sum(shrinkage**2 * u[i] @ u[i].T, i)),
    steps=[
        Step("=", ridge_smoother_spectrum.claim.right**2, "the spectrum of H", by=ridge_smoother_spectrum),
        Step("=", ..., "the columns of U are orthonormal"),
    ],
)

ridge_bias_spectral = Lemma(
    "The squared bias, direction by direction",
    given=[thin_svd, lam > 0, white_noise],
    claim=Eq(norm(Pi @ mu - E(mu_hat)) ** 2, Sum(((1 - shrinkage) * u[i].T @ mu) ** 2, i)),
    steps=[
        Step("=", norm((Pi - H) @ mu) ** 2, "linearity"),
        Step(
            "=",
            norm(Sum((1 - shrinkage) * u[i] @ u[i].T @ mu, i)) ** 2,
            "the two spectra",
            by=[svd_projector, ridge_smoother_spectrum],
        ),
        Step("=", ..., "the columns of U are orthonormal"),
    ],
)

ridge_variance_spectral = Lemma(
    "The variance, direction by direction",
    given=[thin_svd, lam > 0, white_noise],
    claim=Eq(tr(Cov(mu_hat)), sigma**2 * squared_shrinkage),
    steps=[
        Step("=", sigma**2 * tr(H**2), "the noise is white"),
        Step("=", ..., "the spectrum of the square", by=ridge_smoother_squared),
    ],
)

ridge_risk_spectral = Lemma(
    "The estimation error of ridge regression, direction by direction",
    given=[thin_svd, lam > 0, white_noise],
    claim=Eq(E(norm(mu_hat - Pi @ mu) ** 2), squared_bias + sigma**2 * squared_shrinkage),
    steps=[
        Step("=", norm(Pi @ mu - E(mu_hat)) ** 2 + tr(Cov(mu_hat)), "bias and variance"),
        Step("=", ..., "the two sums", by=[ridge_bias_spectral, ridge_variance_spectral]),
    ],
)

ridge_bias_rises = Lemma(
    "The bias rises with the penalty",
    given=[thin_svd, lam > 0],
    claim=grad(squared_bias, lam) >= 0,
    steps=[
        Step("=", Sum(2 * lam * s[i] ** 2 / (s[i] ** 2 + lam) ** 3 * (u[i].T @ mu) ** 2, i), "term by term"),
        Step(">=", ..., "no term is negative"),
    ],
)

ridge_variance_falls = Lemma(
    "The variance falls with the penalty",
    given=[thin_svd, lam > 0],
    claim=grad(squared_shrinkage, lam) < 0,
    steps=[
        Step("=", -Sum(2 * s[i] ** 4 / (s[i] ** 2 + lam) ** 3, i), "term by term"),
        Step("<", ..., "every singular value is positive"),
    ],
)
