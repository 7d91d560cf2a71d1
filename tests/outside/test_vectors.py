"""Published known answers, which are kept outside the repository."""

import json

import pytest

from rentaldue.audit.merkle import Tree
from tests.support import ROOT, run

VECTORS = ROOT.parent / "shared" / "vectors"
pytestmark = pytest.mark.skipif(not VECTORS.is_dir(), reason="the outside vectors are not here")


def published(name):
    return json.loads((VECTORS / name).read_text())


def drift(capsys, later):
    tables = (VECTORS / f"calibration-{name}.csv" for name in ("earlier", f"later-{later}"))
    result = run(capsys, "drift", *tables, "--json")
    assert result.code == 0
    return result.json[0]


@pytest.mark.parametrize("later", ["drifted", "steady"])
def test_the_result(capsys, later):
    expected = published("calibration-expected.json")[f"earlier_against_later_{later}"]
    assert expected.items() <= drift(capsys, later).items()


def test_every_figure_to_the_digit(capsys):
    expected = published("calibration-expected.json")["calibration-later-drifted.csv"]
    arm = drift(capsys, "drifted")["arms"][1]
    arm["deciles"] = {
        name: {"observed": decile["observed"], "ci95": decile["ci95"]}
        for name, decile in arm["deciles"].items()
        if decile["rows"]
    }
    assert {name: arm[name] for name in expected} == expected


def test_the_merkle_roots():
    vector = published("rfc6962.json")
    leaves = [bytes.fromhex(leaf) for leaf in vector["leaves_hex"]]
    assert [Tree(leaves[:count]).root.hex() for count in range(9)] == vector["roots"]
