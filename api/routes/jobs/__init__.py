"""The routes that submit, read and control jobs and batches."""
