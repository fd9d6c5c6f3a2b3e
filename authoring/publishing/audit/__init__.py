"""`audit`: what scripts with no model can repair from the public edition."""
