"""What people record of themselves: voice messages, their own calls, and a photo."""
