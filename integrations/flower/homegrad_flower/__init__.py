"""Makes a homegrad coordinator one Flower client. These names are for a ServerApp of your own."""

from .errors import HomegradError
from .federation import agree, finish
from .plan import Plan

__all__ = ["HomegradError", "Plan", "agree", "finish"]
