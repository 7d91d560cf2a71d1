import re

from tests.support import ROOT


def test_the_manuals_example_runs_as_printed(monkeypatch, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/engineer.md").read_text(), re.S)
    monkeypatch.chdir(ROOT)
    exec(example, {})
    assert re.fullmatch(r"OBL-0001 [A-Z-]+ (True|False)\n", capsys.readouterr().out)
