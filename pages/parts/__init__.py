"""Widgets and server routes that the pages are built from."""
