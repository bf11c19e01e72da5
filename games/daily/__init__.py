"""每日一局: one deal a day, with the same cards and the same bots for everyone."""
