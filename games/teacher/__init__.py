"""What helps a person choose a move, or says what was wrong with one."""
