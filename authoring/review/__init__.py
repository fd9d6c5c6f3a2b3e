"""An author's aids: try, check, suggest and import."""
