"""Measuring bots against each other."""

from .contest import Contest, CpuUse, Estimate, Outcome, Summary
from .faults import BotFault, failed_turn

__all__ = ["BotFault", "Contest", "CpuUse", "Estimate", "Outcome", "Summary", "failed_turn"]
