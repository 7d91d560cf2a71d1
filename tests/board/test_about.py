from rentaldue.standard.vocabulary import Condition, Flag, LineTest, Verdict
from tests.board.serving import words


def test_the_corpus_page_gives_the_mix_and_where_the_labels_came_from(board):
    page = words(board, "/corpus")
    assert "Files 60 With a key row 60" in page
    assert "note-only 10" in page and "neighbour 4" in page
    assert "Computed by the generator" in page


def test_the_standard_page_defines_every_term_the_cap_and_the_limits(board):
    page = words(board, "/standard").lower()
    for term in (*Verdict, *Condition, *LineTest, *Flag):
        assert term.lower() in page and term.meaning.lower() in page
    assert "no legal conclusion" in page and "what is not proved" in page
