from numba._dispatcher import compute_fingerprint

from cardlab import suoha, zhajinhua
from cardlab.showdown import dealer


def test_seatings_differ_in_the_part_of_a_fingerprint_that_numba_0_60_keeps():
    games = zhajinhua.game(), zhajinhua.game(decks=8), suoha.game()
    kept = {compute_fingerprint(dealer.fresh(game.table, 2))[40:] for game in games}
    assert len(kept) == len(games)
