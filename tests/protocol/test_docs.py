import doctest
import subprocess
import sys
from pathlib import Path


def test_the_examples_in_the_manual_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = Path(__file__).parents[2] / "docs" / "library.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted > 0
    assert failed == 0


def test_importing_the_library_loads_no_http_client_or_test_library():
    program = "import sys, replyproof.protocol; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "replyproof.protocol.fetch" in loaded
    assert not {"httpx", "pytest", "pyfakefs", "respx"} & set(loaded)
