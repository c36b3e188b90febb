"""Readers, one module a family. Each gives a layout; `registry.read` picks one by content. See docs/formats.md."""
