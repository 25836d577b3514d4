"""Each task once: its parts, what each follows from, and its usual mistakes."""
