"""Rewrites of SPIR-V that keep its meaning, for APIs that accept less of it than Vulkan does."""
