"""Call an author's programs in this process, quickly and under limits. Only a worker may use this."""
