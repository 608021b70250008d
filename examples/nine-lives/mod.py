"""A mod for SolarWolf."""

import game

game.start_lives = 9
