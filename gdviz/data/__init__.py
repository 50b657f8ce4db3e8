"""Bytes → text → rows → layout → cells → typed columns → `Table` → `Dataset`."""
