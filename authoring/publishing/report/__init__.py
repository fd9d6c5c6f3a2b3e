"""`report`: what a workspace is worth. `building.py` gathers the figures, and `page.py` draws them."""
