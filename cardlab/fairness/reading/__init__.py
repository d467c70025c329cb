"""A log, as one tidy DataFrame, in three steps.

1. It becomes a grid of text: `formats` for a file, and `grids` for a list or a DataFrame.
2. A `survey` finds the `rows` of play and gives its `columns` roles, from what their `cells` hold.
   `headings` only choose among the roles that those allow.
3. The frame is built: by `seats`, `deals` and `winners` for a showdown game, or by `sides` and
   `rounds` for baccarat.
"""
