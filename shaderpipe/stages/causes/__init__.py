"""Finds the cause behind a compiler's errors, where the errors do not name it.

Each module guesses from the text and has the compiler try the guess. A stage that failed stays failed.
"""
