"""What other build tools need in order to run shaderpipe."""
