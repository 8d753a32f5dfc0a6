from forecast.learning.network import ACTIVATIONS

__all__ = ["ACTIVATIONS"]
