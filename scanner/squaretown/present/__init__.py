"""Boards and towns as text, pictures and paper."""
