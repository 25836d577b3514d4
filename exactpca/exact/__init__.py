"""The exact routines.

An eigenvalue λ is a root of an irreducible factor f of the characteristic polynomial. Its eigenvectors are worked
out once, as polynomials in λ modulo f (`direction`), and hold for every root of f (`spectrum`). Roots and square
roots enter only when a result is written out (`columns`) or rounded (`enclosures`).
"""
