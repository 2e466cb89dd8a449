"""`name = formula`: a definition, a repetition, a new meaning for an old name, or a claim."""

from __future__ import annotations

from dataclasses import replace

from derivations.reader.documents.understanding.claims import Record, Setting
from derivations.reader.documents.understanding.context import Context
from derivations.reader.documents.understanding.facts import Fact
from derivations.reader.documents.understanding.learning import Said
from derivations.reader.documents.understanding.mentions import calls, core, defined_by, is_estimate, mentions, tree_of
from derivations.reader.formulas import syntax as s

# What one estimator has that a simpler one of the same name lacks.
_PENALTIES_AND_WEIGHTS = (r"\lambda", r"\alpha", r"\tau", "W", r"\Omega", r"\Sigma", "V")
_MINIMISERS = ("argmin", "argmax")


class Naming:
    def __init__(self, context: Context, record: Record) -> None:
        self.context, self.learner, self.ledger, self.record = context, context.learner, context.ledger, record

    def define(self, said: Said) -> None:
        if self.learner.subject(said) and not self.learner.is_circular(said):
            self.learner.define(replace(said, sign=":="))
            self.record.claim(said, is_definition=True)
        else:
            self.learner.state(replace(said, sign="="))
            self.record.note(said, "assumed", "It is taken as a hypothesis.")

    def binds(self, said: Said, setting: Setting) -> bool:
        """Deals with the first link of a chain, unless it is an ordinary claim."""
        view, (name, parameters) = self.ledger.view(), (self.learner.subject(said), defined_by(said.left)[1])
        old = view.definition(name)
        if not name or (old and parameters and parameters != old.parameters):
            return False
        if self.learner.is_circular(said) or view.is_dimension(name) or self._keeps_its_law(name, said):
            is_recursion = not old and not any(map(view.definition, view.names(said.right)))
            if is_recursion:
                self.record.claim(said, may_be_imposed=True)
            return is_recursion
        return self._bind_again(said, old, setting) if old else self._bind(said, name, setting)

    def _keeps_its_law(self, name: str, said: Said) -> bool:
        view = self.ledger.view()
        is_replaced = is_estimate(name) or any(map(view.is_random, view.free(view.names(said.right))))
        return bool(view.about(name, "law")) or (view.is_random(name) and not is_replaced)

    def _bind(self, said: Said, name: str, setting: Setting) -> bool:
        view = self.ledger.view()
        if self._is_determined(name, said) and setting.cue not in ("define", "assume", "condition"):
            self.record.claim(said, may_be_imposed=setting.cue != "conclude")
            if setting.cue != "conclude":
                self.learner.add("hypothesis", "", said.text, said, tentative=True)
            return True
        is_known = view.is_known(name)
        is_special = setting.cue in ("condition", "assume") and is_known and self.context.is_special_case(said)
        with self.context.lasting("section" if is_special or not mentions(said.right) else ""):
            self.define(said.turned if is_known and self.context.names_its_right(said) else said)
        return True

    def _is_determined(self, name: str, said: Said) -> bool:
        """Whether an assumed equation ties the name to all that the formula has, so that it may follow."""
        view = self.ledger.view()
        tied = [name]
        for _ in range(2):  # A second equation may tie in more names.
            facts = (fact for each in tied for fact in view.involving(each, "hypothesis"))
            equations = [fact for fact in facts if "=" in fact.text and not fact.subject]
            tied = view.free(each for fact in equations for each in view.names_of(fact.mentions))
        names = (each for each in view.free(view.names(said.right)) if not view.is_dimension(each))
        return bool(equations) and not _is_numeric_matrix(said.right) and all(each in tied for each in names)

    def _bind_again(self, said: Said, old: Fact, setting: Setting) -> bool:
        is_just_given = old.is_directive and old.born > self.learner.batch
        is_cued = setting.defines and setting.cue == "define"
        if self.learner.repeats(said, old):
            self.record.note(said, "assumed", f"It repeats the definition of {old.subject}.")
        elif old.subject in setting.defined_next or (is_cued and not is_just_given):
            self.define(said)
        elif old.is_directive:
            return False
        elif setting.cue == "define" or said.sign == r"\equiv" or self._has_changed(old, said):
            self.record.claim(said, may_be_imposed=True)
            self.learner.define(replace(said, sign=":="))
        else:
            return False
        return True

    def take_closed_form(self, ends: Said) -> None:
        """Once a minimiser has been worked out, later steps use the result. What rests on the name still stands."""
        old = self.ledger.view().definition(self.learner.subject(ends))
        if old and not old.is_directive and not old.parameters and calls(old.text, _MINIMISERS):
            is_closed = (
                tree_of(ends.right) and not calls(ends.right, _MINIMISERS) and not self.learner.is_circular(ends)
            )
            if is_closed:
                self.ledger.retire([old])
                self.learner.define(replace(ends, sign=":="))

    def _has_changed(self, definition: Fact, said: Said) -> bool:
        """Whether the formulas rest on different things, as those of ridge and of least squares do."""
        view, name = self.ledger.view(), definition.subject
        old, new = view.free([name]), view.free(view.names(said.right))
        facts = (fact for each in old for fact in view.mentioning(each) if fact.kind != "definition")
        related = {*old, *(each for fact in facts for each in view.names_of(fact.mentions))}
        has_more = any(each not in related and not view.is_dimension(each) for each in new)
        has_less = any(each not in new and core(each) in _PENALTIES_AND_WEIGHTS for each in old)
        tree = tree_of(definition.text)
        is_abstract = isinstance(tree, s.Chain) and isinstance(tree.sides[-1], s.Call)
        differs = has_more or (has_less and definition.born < self.context.section_start)
        return bool(view.about(name, "gap")) or (differs and not is_abstract)


def _is_numeric_matrix(text: str) -> bool:
    return r"\begin" in text and not mentions(text)
