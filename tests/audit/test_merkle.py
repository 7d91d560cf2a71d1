from hashlib import sha256

from hypothesis import given
from hypothesis import strategies as st

from rentaldue.audit.merkle import Tree, root_from


def by_the_rfc(leaves):
    if len(leaves) == 1:
        return sha256(b"\0" + leaves[0]).digest()
    split = 1 << (len(leaves) - 1).bit_length() - 1
    return sha256(b"\1" + by_the_rfc(leaves[:split]) + by_the_rfc(leaves[split:])).digest()


def test_every_leaf_of_every_tree_up_to_100_is_proved():
    for count in range(1, 101):
        leaves = [bytes([number]) for number in range(count)]
        tree = Tree(leaves)
        assert tree.root == by_the_rfc(leaves)
        for index, leaf in enumerate(leaves):
            assert root_from(leaf, index, count, tree.proof(index)) == tree.root


@given(count=st.integers(1, 100), salt=st.binary(max_size=8), data=st.data())
def test_a_proof_holds_for_its_own_leaf_and_place_alone(count, salt, data):
    leaves = [salt + bytes([number]) for number in range(count)]
    index = data.draw(st.integers(0, count - 1))
    tree, leaf = Tree(leaves), leaves[index]
    proof = tree.proof(index)
    places = [at for at in range(-1, count + 2) if root_from(leaf, at, count, proof) == tree.root]
    assert places == [index]
    assert root_from(leaf + b"!", index, count, proof) != tree.root
    assert root_from(leaf, index, count, [*proof, bytes(32)]) is None
    for step in range(len(proof)):
        altered = [*proof[:step], bytes(32), *proof[step + 1 :]]
        assert root_from(leaf, index, count, altered) != tree.root
