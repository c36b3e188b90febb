"""Workbooks, whose walls may be values, fills or borders."""
