"""From bytes to a `Table`. Start with `files`, then `parsing`.

A file becomes delimited text (`decoding`, `workbook`, `arff`, `transposing`), whose first lines
show where the table is (`separators`, `rows`, `header`, `names`, `layout`). The rest is cut into
`cells`, lines that are no rows are set `aside`, and each of the `columns` is read as one type.
"""
