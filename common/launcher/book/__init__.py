"""./ladder book: the course's Markdown files as a static site."""
