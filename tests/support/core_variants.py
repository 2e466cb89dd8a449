"""The 18 core results, each changed in one place so that it no longer holds."""

from support.cases import load_cases

RESOLVENT = r"(\hat{\Sigma} + \lambda I)"
PROJECTOR = r"\Pi := A A^+"
ANY_PROJECTOR = r"\Pi \in \mathbb{R}^{n \times n}; \Pi = \Pi^\top; \Pi^2 = \Pi"
POSITIVE_PENALTY = (r"\lambda > 0", r"\lambda \in \mathbb{R}")
FULL_RANK = (r"\operatorname{rank}(X) = d", "")
WHITE_NOISE = (r"\varepsilon \sim (0, \sigma^2 I_n)", r"C \in \mathbb{R}^{n \times n}; \varepsilon \sim (0, C)")
CENTRED_NOISE = (r"\varepsilon \sim (0, \sigma^2 I_n)", r"m \in \mathbb{R}^n; \varepsilon \sim (m, \sigma^2 I_n)")

KINDS = ("sign", "factor", "exponent", "hypothesis")

# For each result, one edit of each kind. The first three replace a piece of the claim, and the last a whole given.
EDITS = {
    "pythagoras": (
        (r"^2 + \|A w", r"^2 - \|A w"),
        (r"+ \|A w", r"+ 2 \|A w"),
        (r"\|A w - \mu\|^2", r"\|A w - \mu\|"),
        (PROJECTOR, ANY_PROJECTOR),
    ),
    "projection-is-closest": (
        (r"\Pi \mu - \mu", r"\Pi \mu + \mu"),
        (r"\ge", r"\ge \frac{101}{100}"),
        (r"\|A w - \mu\|^2", r"\|A w - \mu\|^4"),
        (PROJECTOR, ANY_PROJECTOR),
    ),
    "ols-risk": (
        (r"+ \sigma^2", r"- \sigma^2"),
        (r"\operatorname{rank}(A)", "d"),
        (r"\sigma^2", r"\sigma"),
        (r"b \sim (\mu, \sigma^2 I_n)", r"C \in \mathbb{R}^{n \times n}; b \sim (\mu, C)"),
    ),
    "ridge-error-splits": (
        (r"\hat{\mu}_\lambda - \Pi \mu", r"\hat{\mu}_\lambda + \Pi \mu"),
        (r"= \|\Pi", r"= \frac{1}{2} \|\Pi"),
        (r"\|\Pi \mu - \mu\|^2", r"\|\Pi \mu - \mu\|"),
        POSITIVE_PENALTY,
    ),
    "ridge-parameter-mean": (
        (r"\theta^* - \lambda", r"\theta^* + \lambda"),
        (r"- \lambda", r"- n \lambda"),
        ("^{-1}", "^{-2}"),
        CENTRED_NOISE,
    ),
    "ridge-bias": (
        (RESOLVENT, r"(\hat{\Sigma} - \lambda I)"),
        (r"= \lambda^2", r"= \frac{\lambda^2}{n}"),
        (r"\lambda^2", r"\lambda"),
        CENTRED_NOISE,
    ),
    "ridge-variance": (
        (r"- \mathbb{E}[", r"+ \mathbb{E}["),
        (r"\frac{\sigma^2}{n}", r"\sigma^2"),
        (r"\hat{\Sigma}^2 (", r"\hat{\Sigma} ("),
        WHITE_NOISE,
    ),
    "ridge-excess-risk": (
        (r"+ \frac{\sigma^2}{n}", r"- \frac{\sigma^2}{n}"),
        (r"\frac{\sigma^2}{n}", r"\frac{\sigma^2}{d}"),
        (r"^{-2} \hat{\Sigma} \theta^*", r"^{-1} \hat{\Sigma} \theta^*"),
        POSITIVE_PENALTY,
    ),
    "degrees-of-freedom-at-most-d": (
        (RESOLVENT, r"(\hat{\Sigma} - \lambda I)"),
        (r"\le d", r"\le \frac{999}{1000} d"),
        ("^{-2}", "^{-1}"),
        POSITIVE_PENALTY,
    ),
    "degrees-of-freedom-below-d": (
        ("< d", "> d"),
        ("< d", r"< \frac{d}{2}"),
        (r"\hat{\Sigma}^2", r"\hat{\Sigma}"),
        (r"\lambda > 0", r"\lambda \ge 0; \operatorname{rank}(X) = d"),
    ),
    "ols-excess-risk": (
        (r"\hat{\theta} - \theta^*", r"\hat{\theta} + \theta^*"),
        (r"\frac{\sigma^2 d}{n}", r"\sigma^2 d"),
        (r"\sigma^2 d", r"\sigma^2 d^2"),
        FULL_RANK,
    ),
    "ols-training-error": (
        (r"\sigma^2 - ", r"\sigma^2 + "),
        (r"\frac{\sigma^2 d}{n}", r"\frac{2 \sigma^2 d}{n}"),
        (r"= \sigma^2", r"= \sigma"),
        WHITE_NOISE,
    ),
    "ols-training-error-is-biased-down": (
        (r"< \sigma^2", r"> \sigma^2"),
        (r"< \sigma^2", r"< \frac{9}{10} \sigma^2"),
        (r"< \sigma^2", r"< \sigma"),
        (r"\sigma > 0", r"\sigma \ge 0"),
    ),
    "ridge-bias-bound": (
        (RESOLVENT, r"(\hat{\Sigma} - \lambda I)"),
        (r"\frac{\lambda}{2}", r"\frac{\lambda}{5}"),
        (r"\|\theta^*\|_2^2", r"\|\theta^*\|_2"),
        POSITIVE_PENALTY,
    ),
    "ridge-variance-bound": (
        (r"\le", r"\ge"),
        (r"2 \lambda n", r"5 \lambda n"),
        (r"2 \lambda n", r"2 \lambda^2 n"),
        (r"\lambda > 0", r"\lambda \neq 0"),
    ),
    "ridge-risk-bound": (
        (r"+ \frac{\sigma^2}", r"- \frac{\sigma^2}"),
        (r"\frac{\lambda}{2}", r"\frac{\lambda}{8}"),
        (r"\frac{\sigma^2}", r"\frac{\sigma}"),
        WHITE_NOISE,
    ),
    "oracle-lambda-bound": (
        (r"_\lambda - \theta^*", r"_\lambda + \theta^*"),
        (r"\le \sigma", r"\le \frac{\sigma}{n}"),
        (r"\le \sigma", r"\le \sigma^2"),
        (r"\theta^* \neq 0", ""),
    ),
    "oracle-lambda-bound-sharp": (
        (r"\le", r"\ge"),
        (r"\frac{\sigma}{2}", r"\frac{2 \sigma}{5}"),
        (r"\|\theta^*\|_2 \sqrt", r"\|\theta^*\|_2^2 \sqrt"),
        (r"X \neq 0", ""),
    ),
}


def core_results():
    """The results as they hold, in the form of `load_cases`."""
    cases = {case["id"]: case for case in load_cases("theory")}
    return [cases[name] for name in EDITS]


def core_variants():
    """Cases with an `id`, a `given` and a `claim`. Each is false, or allows an undefined term."""
    return [
        _edited(case, kind, *edit)
        for case in core_results()
        for kind, edit in zip(KINDS, EDITS[case["id"]], strict=True)
    ]


def _edited(case, kind, old, new):
    givens, claim = list(case["given"]), case["claim"]
    if kind == "hypothesis":
        place = givens.index(old)
        givens[place : place + 1] = filter(None, new.split("; "))
    else:
        start = claim.rindex(old)
        claim = claim[:start] + new + claim[start + len(old) :]
    return {"id": f"{case['id']}-{kind}", "given": givens, "claim": claim}
