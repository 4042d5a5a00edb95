"""Tools for developers: the sheet generator, training and measurement. Not part of the installed product."""
