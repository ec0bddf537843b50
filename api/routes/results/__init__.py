"""The routes that read stored results, as pages, files and pictures."""
