"""Each definition once, over exact, ball or floating-point arithmetic."""
