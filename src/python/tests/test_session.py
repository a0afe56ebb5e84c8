import os
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from saddlepoint import SaddleError, SaddleWarning, Session, run

ENDLESS = "for n in 1..10^15 { let _m = n }"


def echoed(value: object) -> object:
    session = Session()
    session.define("given_value", value)
    return session.eval("given_value")


def test_values_come_back_as_python_values() -> None:
    values = run('1/3\n10^30\n"a"\nnone\ntrue\n{1, 2}\n{(1, 2): {x: [1]}}\nsqrt(2)')
    assert values[:7] == [Fraction(1, 3), 10**30, "a", None, True, [1, 2], {(1, 2): {"x": [1]}}]
    assert (type(values[1]), values[7]) == (int, pytest.approx(2**0.5))


def test_definitions_persist_and_take_arguments() -> None:
    session = Session()
    session.run("fn net(gain, times = 1) = gain * times\nlet argument_1 = 7")
    assert session.call("net", 0.1, times=3) == Fraction(3, 10)
    assert session.eval("argument_1") == 7
    assert session.call("value", [[4, 1], [1, 2]]) == Fraction(7, 4)
    assert len(session.call("nash", [[(2, 1), (0, 0)], [(0, 0), (1, 2)]])) == 3


def test_a_set_goes_in_as_a_set() -> None:
    session = Session()
    session.run('fn is_pair(s) = s == {"a", "b"}')
    assert session.call("is_pair", {"b", "a"}) is True


@pytest.mark.parametrize("tenth", [0.1, np.float64(0.1), np.float32(0.1), Decimal("0.1")])
def test_a_float_is_its_shortest_decimal(tenth: object) -> None:
    assert echoed(tenth) == Fraction(1, 10)


def test_arrays_and_frames_go_in() -> None:
    assert echoed(np.array([[0.1, 2]], dtype=np.float32)) == [[Fraction(1, 10), 2]]
    assert echoed([np.array(3), np.array([True]), range(2)]) == [3, [True], [0, 1]]
    assert echoed(pd.DataFrame([[1, 2]])) == [[1, 2]]
    log = pd.DataFrame({"a": ["x", None], "b": np.array([0.1, np.nan], dtype=np.float32)})
    assert echoed(log) == [{"a": "x", "b": Fraction(1, 10)}, {"a": None, "b": None}]
    duel = pd.DataFrame([[4, 1], [1, 2]], index=["up", "down"], columns=["left", "right"])
    assert Session().call("optimal", duel)["row"] == {"up": Fraction(1, 4), "down": Fraction(3, 4)}


def test_values_that_cannot_go_in_are_refused() -> None:
    loop: list[object] = []
    loop.append(loop)
    for value in [float("nan"), loop, pd.Series([1, 2], index=["a", "a"]), Decimal("1e999999999")]:
        with pytest.raises(ValueError):
            echoed(value)
    with pytest.raises(TypeError, match="like this object"):
        echoed(object())
    with pytest.raises(SaddleError, match="not a name"):
        Session().call("1 + ")


def test_an_error_has_its_code_and_place() -> None:
    with pytest.raises(SaddleError) as caught:
        run("let a = 1\na + missing")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.code, error.line, error.column) == ("E201", 2, 5)
    assert "a + missing" in str(error)


def test_a_warning_is_a_python_warning() -> None:
    with pytest.warns(SaddleWarning, match="W104"):
        assert run("let total = 100\n  - 20") == [-20]


def test_files_are_read_and_saved(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    run('save({a: {hp: 1}, b: {hp: 2}}, "units.csv")')
    assert run('load("units.csv").b.hp') == [2]


def test_the_session_goes_on_after_a_timeout() -> None:
    session = Session(timeout=0.5)
    with pytest.raises(SaddleError) as caught:
        session.run(ENDLESS)
    assert (caught.value.code, session.eval("1 + 1")) == ("E503", 2)


def test_ctrl_c_interrupts_while_other_threads_run() -> None:
    session = Session(timeout=60)
    started = time.monotonic()
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        session.run(ENDLESS)
    assert session.eval("1 + 1") == 2
    assert time.monotonic() - started < 20


def test_threads_may_share_a_session() -> None:
    session = Session()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: session.call("abs", -n), range(20))) == list(range(20))
