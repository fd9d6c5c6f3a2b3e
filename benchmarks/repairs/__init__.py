"""Model-written mechanisms, with right and wrong repairs that another model wrote from their prompts alone."""
