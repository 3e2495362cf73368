"""Scripts behind every figure in the docs, and those that rebuild the starters.

Run each from the project's root as `python -m benchmarks.NAME`.
"""
