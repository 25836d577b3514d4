"""Exact numbers, in two forms.

A *term* (`terms`) is a number as it is written: surds, nested roots, named roots, symbols. Terms are for reading,
display and deciding equality (`decide`). A *field* (`fields`) holds numbers in a canonical form, for computing.
`construct.field_of` turns terms into field elements, and `Field.term` turns them back.
"""
