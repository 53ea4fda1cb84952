"""The steps of one program's build. None of them touches a file."""
