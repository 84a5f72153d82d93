"""./ladder explain: traces a program on the CPU back end. docs/explain.md describes how."""
