"""A log, as one tidy DataFrame.

`grids` turns a file into rows of text, `cells` reads one cell, `headings` has the words of headings
and `columns` finds the header and the order. Then `deals` (showdown games) or `rounds` (baccarat)
gives each column a role and builds the frame.
"""
