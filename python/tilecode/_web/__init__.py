"""The game in the browser: a server that judges and stores games, and the page in static/."""
