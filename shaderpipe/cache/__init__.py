"""What lets a build skip a job: keys, entries, and the local and shared stores."""
