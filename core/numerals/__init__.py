"""Numerals by rule: where they stand, what they are worth and what they measure."""
