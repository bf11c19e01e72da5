"""Opening a room and finding one."""
