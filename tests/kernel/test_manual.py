"""docs/kernel.md is the whole of what a user must trust."""

import re
from pathlib import Path

from derivations.kernel import RULES
from derivations.kernel.meaning import OPERATOR_RULES

PAGE = Path(__file__).parents[2] / "docs" / "kernel.md"


def test_the_page_has_one_row_for_each_rule_and_no_other():
    rows = re.findall(r"^\| `(\w+)` \| [^|]+ \| [^|]+ \|$", PAGE.read_text("utf-8"), re.MULTILINE)
    assert sorted(rows) == sorted([*RULES, *OPERATOR_RULES])
