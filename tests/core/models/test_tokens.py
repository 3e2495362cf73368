from hypothesis import given
from hypothesis import strategies as st

from core.folding import fold, text_hash
from core.models.syntax import syntax_features
from core.models.tokens import WINDOW, length_sorted_batches, token_ids, windows_of
from core.spans import Span


def test_folding_unifies_script_width_and_case():
    assert fold("質押ＡＢ“１”，①") == '质押ab"1",①'
    assert text_hash("質押 Ａ股") == text_hash("质押a股") != text_hash("质押b股")


@given(st.text(), st.integers(1, 60))
def test_every_token_maps_back_to_its_character_and_has_one_owner(piece, repeats):
    text = piece * repeats
    folded, windows = fold(text), windows_of(text)
    assert len(folded) == len(text)
    for window in windows:
        assert len(window.folded) <= WINDOW
        assert syntax_features("jieba", [window.folded]).shape[1] == len(window)
        for token, character in enumerate(window.folded, 1):
            span = window.span(token, token)
            assert window.tokens(span) == (token, token)
            assert character in (" ", span.of(folded))
    owned = [offset for window in windows for offset in window.offsets if offset in window.owns]
    assert owned == sorted({offset for window in windows for offset in window.offsets})


def test_unseen_characters_are_skipped_without_moving_offsets():
    (window,) = windows_of("\u3000\u3000质\u200c押\ue456 ABC  Holdings")
    assert window.folded == "质押abc holdings"
    assert window.span(1, 2) == Span(2, 5)
    assert window.span(3, 14) == Span(7, 20)


def test_a_run_of_digits_continues_as_word_pieces():
    vocabulary = {"[CLS]": 1, "[SEP]": 2, "[UNK]": 3, "1": 4, "##1": 5}
    assert token_ids("11元\n1", vocabulary).tolist() == [1, 4, 5, 3, 2, 4, 2]


def test_batches_hold_like_lengths_within_their_budget():
    assert length_sorted_batches([50, 10, 200, 12, 48], tokens=100) == [[1, 3], [4, 0], [2]]
    assert length_sorted_batches([1, 2, 3], tokens=100, most=2) == [[0, 1], [2]]
