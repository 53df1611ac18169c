"""The Python side of naveval. Importing it needs only the standard library."""
