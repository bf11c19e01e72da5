"""The first page, which leads to everything else."""
