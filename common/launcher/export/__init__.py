"""./ladder export: a lesson and the parts of the harness that it uses, as one file."""
