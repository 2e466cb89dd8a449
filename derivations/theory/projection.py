"""The orthogonal projector onto the columns of A, at any rank, and Pythagoras' theorem."""

from derivations import Eq, Lemma, Matrix, Step, Vector, norm, pinv, rank, tr
from derivations.theory.means_model import A, Pi, d, mu, n

w, w_bar, u = Vector("w", d), Vector(r"\bar{w}", d), Vector("u", n)
P = Matrix("P", n, n)
normal_equations = Eq(A.T @ (mu - A @ w_bar), 0)

projector_is_symmetric = Lemma("The projector is symmetric", claim=Eq(Pi.T, Pi))

projector_fixes_the_columns = Lemma("The projector leaves the columns unchanged", claim=Eq(Pi @ A, A))

projector_is_idempotent = Lemma(
    "Projecting twice is projecting once",
    claim=Eq(Pi**2, Pi),
    steps=[
        Step("=", Pi @ A @ pinv(A), "definition of the projector"),
        Step("=", ..., "it fixes the columns", by=projector_fixes_the_columns),
    ],
)

residual_is_orthogonal = Lemma(
    "What the projection leaves over is orthogonal to the columns",
    claim=Eq(A.T @ (mu - Pi @ mu), 0),
    steps=[
        Step("=", (A - Pi @ A).T @ mu, "the projector is symmetric", by=projector_is_symmetric),
        Step("=", ..., "it fixes the columns", by=projector_fixes_the_columns),
    ],
)

normal_equations_give_the_projection = Lemma(
    "Every solution of the normal equations gives the projection",
    given=normal_equations,
    claim=Eq(A @ w_bar, Pi @ mu),
    steps=[
        Step("=", pinv(A).T @ A.T @ A @ w_bar, "the Penrose equations"),
        Step("=", pinv(A).T @ A.T @ mu, "the normal equations"),
        Step("=", ..., "the projector is symmetric", by=projector_is_symmetric),
    ],
)

approximation_error = norm(Pi @ mu - mu) ** 2

pythagoras = Lemma(
    "Pythagoras' theorem for a column space",
    claim=Eq(norm(A @ w - mu) ** 2, approximation_error + norm(A @ w - Pi @ mu) ** 2),
    steps=[
        Step(
            "=",
            approximation_error - 2 * (w - pinv(A) @ mu).T @ A.T @ (mu - Pi @ mu) + norm(A @ w - Pi @ mu) ** 2,
            "expand about the projection",
        ),
        Step("=", ..., "the residual is orthogonal to the columns", by=residual_is_orthogonal),
    ],
)

pythagoras_abstract_projector = Lemma(
    "Pythagoras' theorem for any orthogonal projector",
    given=[Eq(P, P.T), Eq(P**2, P), Eq(P @ u, u)],
    claim=Eq(norm(u - mu) ** 2, norm(P @ mu - mu) ** 2 + norm(u - P @ mu) ** 2),
    steps=[
        Step(
            "=",
            norm(P @ mu - mu) ** 2 + 2 * (u - mu).T @ P.T @ (P @ mu - mu) + norm(u - P @ mu) ** 2,
            "expand about the projection",
        ),
        Step("=", ..., "P is symmetric and idempotent"),
    ],
)

pythagoras_from_normal_equations = Lemma(
    "Pythagoras' theorem from the normal equations",
    given=normal_equations,
    claim=Eq(norm(A @ w - mu) ** 2, norm(A @ w_bar - mu) ** 2 + norm(A @ w - A @ w_bar) ** 2),
    steps=[
        Step(
            "=",
            norm(A @ w_bar - mu) ** 2 - 2 * (w - w_bar).T @ A.T @ (mu - A @ w_bar) + norm(A @ w - A @ w_bar) ** 2,
            "expand about the solution",
        ),
        Step("=", ..., "the normal equations"),
    ],
)

projection_is_closest = Lemma(
    "The projection is the closest point of the column space",
    claim=norm(A @ w - mu) ** 2 >= approximation_error,
    steps=[
        Step("=", pythagoras.claim.right, "Pythagoras", by=pythagoras),
        Step(">=", ..., "a square is not negative"),
    ],
)

trace_of_projector_is_rank = Lemma("The trace of the projector is the rank", claim=Eq(tr(Pi), rank(A)))

full_rank_projector = Lemma(
    "The projector at full column rank",
    given=Eq(rank(A), d),
    claim=Eq(Pi, A @ (A.T @ A) ** -1 @ A.T),
    steps=[
        Step("=", A @ (A.T @ A) ** -1 @ A.T @ A @ pinv(A), "the Gram matrix is invertible"),
        Step("=", ..., "the Penrose equations"),
    ],
)
