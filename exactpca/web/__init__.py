"""The page for students: a thin front on `solve`, `check`, `generate` and `analyze`.

The server (`server`, `app`, `guard`) loads no mathematics. It hands each request to a process of `pool`, which runs
one function of `actions` and can be killed. `fields` lists the page's options once, for the form and for the actions.
"""
