"""The work of `check`, `try`, `list`, `show`, `suggest` and `import`, without their command lines."""
