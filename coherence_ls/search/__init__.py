"""Search for the best order of sentences: pure functions of scores and constraints."""
