from typing import Any

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from saddlepoint import SaddleError, Session


@pytest.fixture
def shell() -> Any:
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "saddlepoint")
    return shell


def test_cells_show_tables_and_figures(shell: Any) -> None:
    shell.run_cell_magic("saddle", "", "let duel = [[4, 1], [1, 2]]")
    with capture_output() as captured:
        shell.run_cell_magic("saddle", "", 'optimal(duel)\nplot(duel)\n"<b>"')
    table, figure, text = (output.data["text/html"] for output in captured.outputs)
    assert "<table>" in table and "<svg" in figure and "&lt;b&gt;" in text


def test_a_cell_runs_in_the_named_session_and_fails_on_an_error(shell: Any) -> None:
    session = shell.user_ns["mine"] = Session()
    with capture_output() as captured, pytest.raises(SaddleError):
        shell.run_cell_magic("saddle", "mine", "let a = 5\na\nmissing")
    assert "E201" in captured.stderr
    assert session.eval("a") == 5
