from derivations import Cov, I, Lemma, Matrix, Scalar, Vector, define, dims, moments, tr

n, d = dims("n d")
X, y, mu = Matrix("X", n, d), Vector("y", n), Vector(r"\mu", n)
lam, sigma = Scalar(r"\lambda"), Scalar(r"\sigma")
H = define("H", X @ (X.T @ X + lam * I) ** -1 @ X.T)

ridge_fit_is_steady = Lemma(
    "The ridge fit varies less than least squares would",
    given=[lam > 0, sigma > 0, moments(y, mu, sigma**2 * I)],
    claim=tr(Cov(H @ y)) < d * sigma**2,
)
