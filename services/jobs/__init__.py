"""A job's life: submit, claim, finish, cancel, rescue."""
