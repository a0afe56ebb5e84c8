"""The `%%saddle` cell of Jupyter and IPython."""

import sys
from typing import Any

from IPython.core.error import UsageError
from IPython.display import display

from ._session import Session

# The colours are the notebook's own, so that its theme applies.
_STYLE = """<style>
.saddle .caption, .saddle .faint { opacity: .7 }
.saddle .caption { font-size: .9em }
.saddle .strong { font-weight: 700 }
.saddle h3 { font-size: 1em }
.saddle table th, .saddle table td { text-align: left }
.saddle table .number { text-align: right; white-space: nowrap }
.saddle figure { margin: .5em 0 }
.saddle svg { max-width: 100%; height: auto }
</style>"""


def register(shell: Any) -> None:
    shared = Session()

    def saddle(line: str, cell: str) -> None:
        """Run the cell as Saddle. Name a `Session` after `%%saddle` to run it in that one."""
        name = line.strip()
        session = shell.user_ns.get(name) if name else shared
        if not isinstance(session, Session):
            raise UsageError(f"`{name}` is not a saddlepoint.Session")
        shown, failure = session._interpreter.show(cell)
        for html, text in shown:
            if html is None:
                print(text, file=sys.stderr)
            else:
                # MathJax would read the text between two dollar signs as a formula.
                page = f'{_STYLE}<div class="saddle tex2jax_ignore mathjax_ignore">{html}</div>'
                display({"text/html": page, "text/plain": text.rstrip()}, raw=True)
        if failure:
            summary = f"SaddleError: {failure.code}: {failure.message}"
            # IPython shows this in place of a traceback through Python's frames.
            vars(failure)["_render_traceback_"] = lambda: [summary]
            raise failure

    shell.register_magic_function(saddle, "cell")
