"""Scores to calibrated findings and fixes. The server and the command line share all of it."""
