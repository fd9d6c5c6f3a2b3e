"""`harvest`: from existing code to mechanisms. `run.py` reads top to bottom.

finding/     the text of packages and datasets, as targets that stand alone; runs nothing
modelling/   in the sandbox: record a target's calls, infer its inputs, and choose how results are compared
converting   one target's whole way to the files of a mechanism
"""
