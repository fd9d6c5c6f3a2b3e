"""Search for an input on which a candidate is wrong. Start at `job.py`.

Three processes share the work, so that the candidate never meets the reference or an expected value. The job holds
the reference and chooses inputs. A confined process holds the candidate, with probes, and answers each input with its
result and its distance from each boundary. A find then counts only if a fresh, plain run of the candidate fails it.
"""
