"""What can be told from GLSL, HLSL or Slang text without a compiler: which files it may read, and where names stand."""
