"""Works out what must change in GLSL that was written for OpenGL, so that it compiles for Vulkan.

It reads raw text, so all that it gives is a proposal for a message. The compiler says whether the proposal is right.
"""
