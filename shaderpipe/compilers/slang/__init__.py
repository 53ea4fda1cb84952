"""HLSL and Slang by the Slang library."""
