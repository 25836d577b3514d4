"""Values from text (`reading`) and to text (`writing`).

Reading runs `source` → `tokens` → `spacing` → `parser`. No step evaluates text as Python.
"""
