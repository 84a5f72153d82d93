"""`explain --html`: a diagnosis as one self-contained page. Python writes the words, and JavaScript draws."""
