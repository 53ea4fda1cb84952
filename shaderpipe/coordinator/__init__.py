"""One build of a project: what is stale, who owns each output, and what is kept for the next build."""
