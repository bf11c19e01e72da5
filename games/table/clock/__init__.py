"""What happens to a table because time passes."""
