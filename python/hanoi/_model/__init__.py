"""The public types: moves, states, solutions and the game."""
