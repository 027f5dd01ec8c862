"""Labeled points: what they are, how they are edited, split and made up."""
