"""Tasks for Harbor, which runs an agent in a container and then a verifier."""
