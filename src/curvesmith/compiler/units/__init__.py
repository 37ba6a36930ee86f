"""The hand-written units: for each, its RTL file, its parameters and its timing.

Each RTL file states its timing in its opening comment, and the tests hold it to the figures here.
"""
