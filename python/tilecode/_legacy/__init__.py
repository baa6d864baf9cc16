"""Opens what earlier releases stored. Only readers call this folder, and nothing here writes.

Release 1 is commit b5203c3, and release 2 is commit a093c0e. This is what their data means today:

| stored by | what               | how it differs                                    | see         |
|-----------|--------------------|---------------------------------------------------|-------------|
| 1         | any stored game    | a ring round only the opponent's F did not burn   | missed_ring |
| 1         | game codes         | moves after such a ring are numbered without it   | missed_ring |
| 1         | shards             | their results follow from such a ring             | shards      |
| 1         | the games database | no comments, game id or bot, nor who began a game | saved_games |
| 1         | pickles            | a Game has no comments, and a Machine no weights  | pickles     |
| 1 and 2   | pickles            | they name private modules and classes             | pickles     |

This module imports nothing, and `pickles` next to nothing, because `import tilecode` runs both.
"""
