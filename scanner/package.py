"""The product's version, and the folders of files that ship with it."""

from pathlib import Path

VERSION = "0.1.0"
MODELS, STATIC = Path(__file__).with_name("models"), Path(__file__).with_name("static")
