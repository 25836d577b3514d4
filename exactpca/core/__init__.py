"""Errors, conventions, limits and mistake codes. Imports neither sympy nor numpy."""
