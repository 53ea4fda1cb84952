"""The compilers, each behind the protocol in `adapter`, and the jobs that they run."""
