"""Readers, one module a family. `registry.load` picks one by the content of the file; see docs/formats.md."""
