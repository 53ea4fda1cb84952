"""What the host sees of a program: sets, push ranges, vertex input and structs. Checks and back ends both read it."""
