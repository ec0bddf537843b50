"""The commands and their options. Each imports what does the work only when it runs, so `--help` is instant."""
