"""All that runs harvested code before it is a mechanism. It is only ever called in a sandboxed job."""
