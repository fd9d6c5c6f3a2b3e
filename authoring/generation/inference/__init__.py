"""`inputs` and `valid`, as source text, from example calls and what the description and the code say of them.

As in Daikon (Ernst et al., 2001), a fact is kept if it holds in every call and is unlikely to be chance. Keeping a
false one weakens the checks, but dropping a true one rejects correct repairs, so doubt keeps it.
Nothing here runs the function itself.
"""
