"""Compose labelled sheets and photographs of them."""
