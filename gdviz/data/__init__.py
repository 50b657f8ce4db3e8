"""From a file to numbers: bytes → text → layout → cells → typed columns → `Table` → `Dataset`."""
