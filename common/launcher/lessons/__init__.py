"""Lessons as files: finding and building them wherever they lie, and starting and logging your own."""
