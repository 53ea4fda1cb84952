"""Watch mode: the same build, run again with warm compilers whenever something that it read has changed."""
