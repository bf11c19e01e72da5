"""A 亲友圈: its members, its tables and its standings."""
