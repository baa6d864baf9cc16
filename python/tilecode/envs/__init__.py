"""The game behind other libraries' interfaces: import `gymnasium`, `openspiel` or `pettingzoo`.

Each of those modules needs the extra of the same name. All give the observations of `Batch`.
"""

__all__: list[str] = []
