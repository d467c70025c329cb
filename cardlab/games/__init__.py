"""One module for each game. None imports matplotlib or IPython."""
