"""What a SPIR-V module asks of the host and of its neighbouring stages."""
