"""The user's own compilers: libshaderc, or any command."""
