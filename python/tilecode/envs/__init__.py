"""The game behind other libraries' interfaces: `gymnasium`, `openspiel`, `pettingzoo` and `sb3`.

Each of those modules needs the extra of the same name. All give the observations of `Batch`.
"""

__all__: list[str] = []
