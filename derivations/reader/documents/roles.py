"""Tells what each relation of a display is: an identity, a definition, an assumption or an equation being solved."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from derivations.reader.documents.chains import UNCHECKED_SIGNS, Chain
from derivations.reader.documents.clutter import IMPOSED
from derivations.reader.documents.facts import Fact
from derivations.reader.documents.learning import Said, moment_of
from derivations.reader.documents.mentions import (
    DERIVATIVES,
    MOMENTS,
    as_blocks,
    at_the_estimate,
    calls,
    core,
    defined_by,
    is_estimate,
    is_zero,
    mentions,
    plain_name,
    tree_of,
    unconditioned,
)
from derivations.reader.documents.prose import Prose
from derivations.reader.documents.sentences import Cue, cue_of
from derivations.reader.documents.step import Kind, Step
from derivations.reader.formulas import syntax as s

_PENALTIES = (
    r"\lambda",
    r"\alpha",
    r"\tau",
    "W",
    r"\Omega",
    r"\Sigma",
    "V",
)  # And weights: what one estimator has over another.


@dataclass
class Claim:
    """A relation that is to be checked, once all that the document says about it is known."""

    said: Said
    time: int
    chain: int
    under_claim: bool = False
    batch: int = 0  # When the directives that stand right before it began.
    may_be_imposed: bool = False
    is_definition: bool = False  # Only its shapes are checked.
    premises: tuple[Fact, ...] = ()  # The equations that it may follow from.
    follows: bool = False  # It is meant to follow from them.


@dataclass(frozen=True)
class Setting:
    """What stands around a display."""

    cue: Cue = "none"
    insists: bool = False
    is_solving: bool = False
    directive: str = ""
    defined_next: frozenset[str] = frozenset()  # The names that the directives right after it define.


@dataclass
class _System:
    """The equations being solved, and the last row that was derived from them."""

    equations: list[Fact] = field(default_factory=list)
    row: Fact | None = None
    is_being_solved: bool = False  # Rather than merely assumed.
    solved: set[str] = field(default_factory=set)


class Roles:
    def __init__(self, prose: Prose) -> None:
        self.prose, self.learner, self.ledger = prose, prose.learner, prose.ledger
        self.found: list[Claim | Step] = []
        self.system = _System()
        self.chains = 0
        self.last_side = ""
        self.last_row: Fact | None = None

    def start_afresh(self) -> None:
        self.system, self.last_row = _System(), None

    def display(self, chains: list[Chain], setting: Setting) -> None:
        explaining = [chain for chain in chains if cue_of(chain.lead) in ("where", "condition", "define")]
        if setting.directive:
            explaining = []
        ordered = [*explaining, *(chain for chain in chains if chain not in explaining)]
        for number, chain in enumerate(ordered):
            cue = cue_of(chain.lead)
            local = setting if cue == "none" else replace(setting, cue=cue)
            is_next_row = number > len(explaining) and chain.opens_row
            if cue == "reason" and not chain.opens_row and not setting.directive:
                continue
            self._chain(chain, replace(local, cue="conclude") if chain.is_implied else local, is_next_row)
        self.learner.batch = self.ledger.tick()

    def _chain(self, chain: Chain, setting: Setting, is_next_row: bool) -> None:
        self.chains += 1
        if not is_next_row and not self.system.is_being_solved and setting.cue != "conclude":
            self.system = _System()
        is_continued = not chain.sides[0]
        sides = [
            self._readable(side, setting.directive == "@claim")
            for side in (chain.sides[0] or self.last_side, *chain.sides[1:])
        ]
        links = [
            Said(left, sign.text, right, "directive" if setting.directive == "@given" else "display", sign.place)
            for left, sign, right in zip(sides, chain.signs, sides[1:], strict=False)
        ]
        self.last_side = sides[-1]
        if setting.directive:
            self._directed(links, setting.directive)
        elif not self._assumed_moments(links, setting):
            imposed = self._imposed_link(links, setting)
            for number, said in enumerate(links):
                if number == imposed:
                    self._impose(said, links)
                elif number == 0 and not is_continued:
                    self._first_link(said, links, setting, is_next_row or chain.is_implied)
                else:
                    self._later_link(said)
        ends = replace(links[0], right=sides[-1])
        is_equation = all(link.sign == "=" for link in links) and tree_of(ends.text)
        self.last_row = Fact("hypothesis", "", ends.text, "display", ends.place) if is_equation else None

    def _readable(self, side: str, is_claimed: bool) -> str:
        text, designs = unconditioned(side)
        return (
            side
            if any(map(self.ledger.view().is_random, designs))
            else text
            if is_claimed
            else as_blocks(at_the_estimate(text))
        )

    def _note(self, said: Said, kind: Kind, cause: str) -> None:
        self.found.append(Step(*said.place, _shown(said).text, kind, cause=cause))

    def _claim(self, said: Said, **details: object) -> None:
        claim = Claim(_shown(said), self.ledger.tick(), self.chains, batch=self.learner.batch)
        self.found.append(replace(claim, **details))  # type: ignore[arg-type]

    def _directed(self, links: list[Said], directive: str) -> None:
        for number, said in enumerate(links):
            if directive == "@claim":
                self._claim(said, under_claim=True, premises=self._premises())
            elif directive == "@given":
                self.learner.state(_shown(said))
                self._note(said, "assumed", "@given makes it a hypothesis.")
            else:
                self._note(said, "skipped", "@skip stands before it.")
                if not number and said.sign in ("=", ":=") and self.prose.is_new(self.learner.subject(said)):
                    self.learner.state(said)

    def _premises(self) -> tuple[Fact, ...]:
        return (self.system.row,) if self.system.row and self.system.is_being_solved else ()

    def _is_plain(self, said: Said) -> bool:
        """Deals with every link but an equation or an order."""
        if said.sign in UNCHECKED_SIGNS:
            self._note(said, "unread", f"The relation {said.sign} is outside the notation.")
        elif not (said.left and said.right):
            self._note(said, "unread", "One side of this relation is missing.")
        elif said.sign in (r"\in", r"\sim", r"\perp"):
            view = self.ledger.view()
            name = self.learner.subject(said)
            if said.sign == r"\sim" and (not name or view.definition(name)):
                self._note(
                    said, "unread", "A claim about a law is outside the notation. State its mean and covariance."
                )
            else:
                self.learner.state(said)
                self._note(said, "assumed", "It is taken as a hypothesis.")
        elif said.sign in (":=", "=:"):
            said = replace(said.turned if said.sign == "=:" else said, sign=":=")
            self._define(said.turned if not self.learner.subject(said) and self._names_right(said) else said)
        else:
            return True
        return False

    def _define(self, said: Said) -> None:
        if self.learner.subject(said) and not self.learner.is_circular(said):
            self.learner.define(replace(said, sign=":="))
            self._claim(said, is_definition=True)
        else:
            self.learner.state(replace(said, sign="="))
            self._note(said, "assumed", "It is taken as a hypothesis.")

    def _names_right(self, said: Said) -> bool:
        name = defined_by(said.right)[0]
        is_size = len(name) == 1 and name in "nmkpdrNMK"
        return self.prose.is_new(name) and not is_size and name not in self.ledger.view().names(said.left)

    def _later_link(self, said: Said) -> None:
        if self._is_plain(said):
            if said.sign in ("=", r"\equiv") and self._names_right(said):
                self._define(said.turned)
            else:
                self._claim(said, premises=self._premises())

    def _assumed_moments(self, links: list[Said], setting: Setting) -> bool:
        """`E[u] = 0` or `Var(u) = E[u u^T] = C` states a law, unless that is known already."""
        view = self.ledger.view()
        kind, name = moment_of(links[0].left)
        name = view.alias(name) if name else ""
        known = view.about(name, "law", *(("mean",) if kind == "mean" else ("covariance", "second moment")))
        is_restated = known and (setting.cue != "assume" or known[-1].is_directive)
        if not name or is_restated or len(links) > 2 or any(link.sign != "=" for link in links):
            return False
        if not self.learner.moment(replace(links[0], right=links[-1].right)):
            return False
        for said in links:
            self._note(said, "assumed", f"It is taken as the {kind} of {name}.")
        return True

    def _imposed_link(self, links: list[Said], setting: Setting) -> int | None:
        """Of `0 = gradient = ...` and `gradient = ... = 0`, only the sign next to the zero is imposed."""
        marked = [number for number, said in enumerate(links) if said.sign == IMPOSED]
        if marked or any(said.sign != "=" for said in links):
            return marked[0] if marked else None
        has_gradient = any(
            re.search(r"\\nabla|\\partial|∇|∂", said.text) or calls(said.text, DERIVATIVES) for said in links
        )
        if has_gradient or (setting.is_solving and not self.system.equations and self._has_unknown(links[0])):
            return 0 if is_zero(links[0].left) else len(links) - 1 if is_zero(links[-1].right) else None
        return None

    def _has_unknown(self, said: Said) -> bool:
        view = self.ledger.view()
        return not any(is_estimate(name) and view.definition(name) for name in view.names(said.text))

    def _impose(self, said: Said, links: list[Said]) -> None:
        self._claim(said, may_be_imposed=True)
        if len(links) > 1 and is_zero(said.left) and links[-1] is not said:
            said = replace(said, right=links[-1].right)
        if self._has_unknown(said):
            self._join_system(
                _shown(said), is_new=self.system.row not in self.system.equations or not self.system.is_being_solved
            )
            self.system.is_being_solved = True

    def _join_system(self, said: Said, *, is_new: bool) -> None:
        if is_new:
            self.system = _System()
        if tree_of(said.text):
            self.system.row = self.learner.add("hypothesis", "", said.text, said, tentative=True)
            self.system.equations.append(self.system.row)
        else:
            self.learner.lose(said)

    def _first_link(self, said: Said, links: list[Said], setting: Setting, is_next_row: bool) -> None:
        if not self._is_plain(said):
            return
        is_equation = said.sign in ("=", r"\equiv")
        name = self.learner.subject(said) if is_equation else ""
        may_follow = self.system.is_being_solved or (is_next_row and (len(links) == 1 or bool(name)))
        if is_equation and may_follow and self._follows(said, setting, is_next_row):
            self._derived_row(said, replace(said, right=links[-1].right), name, setting, is_next_row)
        elif name and self._binds(said, name, setting):
            return
        elif is_equation and self._names_right(said) and self._is_familiar(said.left):
            self._define(said.turned)
        elif len(links) == 1 and self._may_be_imposed(said, setting):
            self._claim(said, may_be_imposed=True, premises=self._last_row(is_next_row))
            self._assume(_shown(said), setting, is_next_row)
        else:
            self._claim(said, premises=self._last_row(is_next_row) or self._premises())

    def _is_familiar(self, text: str) -> bool:
        view = self.ledger.view()
        return not tree_of(text) or any(map(view.is_known, view.names(text)))

    def _last_row(self, is_next_row: bool) -> tuple[Fact, ...]:
        return (self.last_row,) if is_next_row and self.last_row else ()

    def _assume(self, said: Said, setting: Setting, is_next_row: bool) -> None:
        is_special = setting.cue == "condition" or (setting.cue == "assume" and self.prose.is_special_case(said))
        with self.prose.lasting("section" if is_special or not setting.insists else ""):
            if said.sign != "=" or calls(said.text, MOMENTS):
                self.learner.state(said, tentative=True)
            else:
                self._join_system(said, is_new=not is_next_row)
                view = self.ledger.view()
                self.system.is_being_solved |= setting.is_solving or any(
                    map(is_estimate, view.free(view.names(said.text)))
                )
        self.prose.doubt(said)

    def _may_be_imposed(self, said: Said, setting: Setting) -> bool:
        view = self.ledger.view()
        if setting.insists or (setting.is_solving and self._has_unknown(said)):
            return True
        names = view.free(view.names(said.text))
        if names and all(view.is_settled(name) or view.is_dimension(name) for name in names):
            return False
        is_all_free = not any(view.definition(name) for name in view.names(said.text))
        is_property = len(names) == 1 and not calls(said.text, (*MOMENTS, *DERIVATIVES))
        if is_all_free and (is_property or setting.cue in ("assume", "where", "condition")):
            return True
        if calls(said.text, MOMENTS):
            return is_all_free and is_zero(said.right) and len(view.names(said.text)) > 1
        if calls(said.text, DERIVATIVES):
            return False
        return any(map(is_estimate, names)) if setting.cue == "conclude" else self.prose.constrains(said)

    def _follows(self, said: Said, setting: Setting, is_next_row: bool) -> bool:
        """Whether this is a later row of the equations being solved, rather than one more of them."""
        view, system = self.ledger.view(), self.system
        if not system.equations or calls(said.text, (*DERIVATIVES, *MOMENTS)) or not tree_of(said.text):
            return False
        theirs = set(view.free(name for fact in system.equations for name in view.names(fact.text)))
        names = [name for name in view.free(view.names(said.text)) if not view.is_dimension(name)]
        strangers = [name for name in names if name not in theirs]
        unknowns = [name for name in theirs if is_estimate(name)]
        if is_next_row and setting.cue != "conclude" and len(unknowns) > len(system.equations):
            return False
        is_cued = is_next_row or setting.cue not in ("assume", "define", "where")
        return bool(names) and not strangers and is_cued and (not unknowns or any(name in unknowns for name in names))

    def _derived_row(self, said: Said, ends: Said, name: str, setting: Setting, is_next_row: bool) -> None:
        system, view = self.system, self.ledger.view()
        is_single = len(system.equations) == 1
        premises = (system.row,) if is_single and system.row else tuple(system.equations)
        is_solution = bool(name) and not view.definition(name) and not self.learner.is_circular(said)
        is_cued = is_next_row or setting.is_solving or setting.cue == "conclude"
        if not is_single and is_next_row and system.row:
            premises = (system.row,) if system.row not in premises and not is_solution else premises
        self._claim(said, premises=premises, follows=True, may_be_imposed=not is_cued and self.prose.constrains(said))
        ends = _shown(ends if tree_of(ends.text) else said)
        if is_cued or is_solution:
            system.row = Fact("hypothesis", "", ends.text, "display", said.place)
        if is_solution:
            system.solved.add(name)
            if len(system.solved) >= len(system.equations):
                if is_single:
                    self.ledger.retire(system.equations)
                    self.learner.define(replace(ends, sign=":="))
                self.system = _System()

    def _binds(self, said: Said, name: str, setting: Setting) -> bool:
        """Deals with `name = formula`, unless it is an ordinary claim."""
        view, learner = self.ledger.view(), self.learner
        old = view.definition(name)
        if old and old.parameters != defined_by(said.left)[1] and defined_by(said.left)[1]:
            return False
        has_own_law = (
            view.is_random(name)
            and not is_estimate(name)
            and not any(map(view.is_random, view.free(view.names(said.right))))
        )
        if learner.is_circular(said) or has_own_law or view.is_dimension(name) or view.about(name, "law"):
            if not old and not any(view.definition(each) for each in view.names(said.right)):
                self._claim(said, may_be_imposed=True)
                return True
            return False
        if not old:
            is_alias = self._names_right(said) and view.is_known(name)
            is_special = (
                setting.cue in ("condition", "assume") and view.is_known(name) and self.prose.is_special_case(said)
            )
            with self.prose.lasting("section" if is_special or not mentions(said.right) else ""):
                self._define(said.turned if is_alias else said)
        elif learner.repeats(said, old):
            self._note(said, "assumed", f"It repeats the definition of {name}.")
        elif name in setting.defined_next or (
            (setting.cue == "define" or said.sign == r"\equiv") and not (old.is_directive and old.born > learner.batch)
        ):
            self._define(said)
        elif not old.is_directive and self._has_changed(old, said):
            self._claim(said, may_be_imposed=True, premises=self._premises())
            learner.define(replace(said, sign=":="))
        else:
            return False
        return True

    def _has_changed(self, definition: Fact, said: Said) -> bool:
        """Whether the new formula rests on something that the old one could not, as ridge does beside least squares."""
        view, name = self.ledger.view(), definition.subject
        old = view.free([name])
        related = {
            n
            for each in old
            for f in view.mentioning(each)
            if f.kind != "definition"
            for n in view.names_of(f.mentions)
        }
        new = [m for m in view.free(view.names(said.right)) if m not in (*old, *related) and not view.is_dimension(m)]
        tree = tree_of(definition.text)
        is_abstract = isinstance(tree, s.Chain) and isinstance(tree.sides[-1], s.Call)
        is_simpler = definition.born < self.prose.section_start and any(
            each not in view.free(view.names(said.right)) and core(each) in _PENALTIES for each in old
        )
        return bool(view.about(name, "gap")) or ((bool(new) or is_simpler) and not is_abstract)


def _shown(said: Said) -> Said:
    return replace(said, sign="=") if said.sign in (IMPOSED, r"\equiv") else said
