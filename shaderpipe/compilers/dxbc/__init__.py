"""Direct3D byte code. libvkd3d-shader translates the instructions, and we restore the interface from the container."""
