"""The setting of the first topics: the data b are noisy observations of a mean vector, and A holds features."""

from derivations import E, I, Matrix, Scalar, Vector, define, dims, moments, norm, normal, pinv

n, d = dims("n d")
b, mu = Vector("b", n), Vector(r"\mu", n)
A, C = Matrix("A", n, d), Matrix("C", n, n)
sigma, lam = Scalar(r"\sigma"), Scalar(r"\lambda")

any_noise = [C >= 0, moments(b, mu, C)]
white_noise = [sigma > 0, moments(b, mu, sigma**2 * I)]
gaussian_noise = [sigma > 0, normal(b, mu, sigma**2 * I)]

Pi = define(r"\Pi", A @ pinv(A))
risk_of_the_data = E(norm(b - mu) ** 2)
