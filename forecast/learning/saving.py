from forecast.learning.model import load, save

__all__ = ["load", "save"]
