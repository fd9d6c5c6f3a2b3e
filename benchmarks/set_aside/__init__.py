"""Mechanisms and wrong programs that the miner was never tuned on."""
