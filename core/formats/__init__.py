"""Readers, which turn files into documents, and writers, which turn documents into files."""
