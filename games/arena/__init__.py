"""Measuring bots against each other."""

from .contest import Contest, CpuUse, Outcome
from .estimates import Estimate, Summary

__all__ = ["Contest", "CpuUse", "Estimate", "Outcome", "Summary"]
