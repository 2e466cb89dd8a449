"""The setting of the later topics: responses y that are linear in the rows of a design X, up to noise."""

from derivations import Eq, I, Matrix, Scalar, Vector, define, dims, moments, rank

n, d = dims("n d")
X = Matrix("X", n, d)
theta, theta_star, eps = Vector(r"\theta", d), Vector(r"\theta^*", d), Vector(r"\varepsilon", n)
sigma, lam = Scalar(r"\sigma"), Scalar(r"\lambda")

full_rank = Eq(rank(X), d)
white_noise = [sigma > 0, moments(eps, 0, sigma**2 * I)]

y = define("y", X @ theta_star + eps)
Sigma_hat = define(r"\hat{\Sigma}", 1 / n * X.T @ X)
gram_inverse = (X.T @ X) ** -1
theta_hat = define(r"\hat{\theta}", gram_inverse @ X.T @ y)
P = define("P", X @ gram_inverse @ X.T)
