"""The only reader of a project: content, listings and stamps, and the few ways in which a file is written."""
