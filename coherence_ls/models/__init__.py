"""Scorers behind one protocol, their backbones and weights, and the choice of device."""
