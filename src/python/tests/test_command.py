import subprocess
import sys
from pathlib import Path

import saddlepoint


def saddle(*words: str) -> tuple[int, str]:
    command = Path(sys.executable).with_name("saddle")
    done = subprocess.run(
        [command, *words], capture_output=True, text=True, timeout=60, check=False
    )
    return done.returncode, done.stdout


def test_the_wheel_installs_the_command() -> None:
    assert saddle("eval", "2 + 3") == (0, "5\n")
    assert saddle("eval", "missing") == (1, "")
    assert saddle("--no-such-flag") == (2, "")


def test_the_package_has_the_version_of_the_command() -> None:
    assert saddle("--version") == (0, f"saddle {saddlepoint.__version__}\n")
