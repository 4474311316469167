"""Exercise files that fuzzing turned up."""

import pytest
from exercise_files import MARKS, draw

PART = "\n\n## Find the slope.\nnumber: b1"


def test_a_table_can_be_numbered_as_a_plot_is(tmp_path):
    variant = draw(tmp_path, MARKS, "{{ table(numbered=true) }}" + PART)
    assert "Row" in variant.document().to_text()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("expression", ["sd(3)", "cor(1, 2)", "mean([])"])
def test_a_summary_of_too_few_values_is_undefined_without_a_warning(tmp_path, expression):
    variant = draw(tmp_path, MARKS, f"It is {{{{ {expression} }}}}." + PART)
    assert "It is undefined." in variant.document().to_text()
