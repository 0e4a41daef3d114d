"""The controllers together, over time. They decide as they do for `explain`; this adds clocks and memory.

Times here are seconds from the start of the run.
"""
