"""The outputs: back ends that each spell a program's interface and modules in one form."""
