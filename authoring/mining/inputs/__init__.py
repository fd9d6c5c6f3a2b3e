"""Where inputs come from: Hypothesis's draws, mutators and shrinking. It runs in a worker."""
