"""The index that hooks read: each fact as a card, found by its words, files and commands.

`building`, `weights`, `excerpts` and `upkeep` write it. The other modules read it, and import next to nothing.
"""
