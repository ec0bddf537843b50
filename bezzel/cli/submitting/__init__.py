"""The commands that submit jobs, wait for them and print their results."""
