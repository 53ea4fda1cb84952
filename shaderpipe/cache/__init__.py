"""What lets a build skip work: keys, file records, and the local and shared stores."""
