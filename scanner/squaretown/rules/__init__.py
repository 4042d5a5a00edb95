"""The rules of Squaretown. No pixels and no NumPy."""
