"""What pretraining minimizes. Nothing here waits for the device."""

import numpy as np
import torch
from torch import Tensor

from forecast.outlook.paths import LEVELS, MOST_DAYS, SCORES, correlations

# A quantile's loss is in proportion to the density there, so the tails are raised to be learned too.
_LEVEL_WEIGHTS = np.exp(SCORES**2 / 4) * np.where(SCORES == 0, 2, 1) / 8


class Losses:
    """`targets` (series, days, 3) are the least value that rounds to each count, itself, and the most."""

    def __init__(self, device: torch.device) -> None:
        self._levels, self._level_weights, self._correlations = (
            torch.tensor(values, dtype=torch.float32, device=device)
            for values in (LEVELS, _LEVEL_WEIGHTS, np.moveaxis(correlations(np.arange(MOST_DAYS)), 0, -1))
        )

    def pinball(self, quantiles: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
        excess = quantiles - targets[..., 1:2]
        slopes = ((excess > 0).float() - self._levels) * self._level_weights
        return ((slopes * excess).sum(-1) * weights).mean()

    def copula(
        self, luck: Tensor, logits: Tensor, quantiles: Tensor, targets: Tensor, ahead: Tensor
    ) -> Tensor:
        """How unlikely the copula finds each pair of days."""
        scores, days = _normal_scores(quantiles.detach(), targets, luck), ahead.long()
        loadings = (logits.log_softmax(-1) / 2).exp()
        kinds = self._correlations[days[:, :, None], days[:, None]]
        rho = 0.99 * (loadings[:, :, None] * loadings[:, None] * kinds).sum(-1).triu(1)
        first, second = scores[..., None], scores[..., None, :]
        apart = rho**2 * (first**2 + second**2) - 2 * rho * first * second
        return ((1 - rho**2).log() + apart / (1 - rho**2)).mean()


def _normal_scores(quantiles: Tensor, targets: Tensor, luck: Tensor) -> Tensor:
    """Where each count fell in its forecast. `luck` places it among all that would round to it."""
    low, gaps = quantiles[..., None, :-1], quantiles.diff()[..., None, :].clamp(min=1e-3)
    passed = ((targets[..., ::2, None] - low) / gaps).clamp(0, 1).sum(-1)
    levels = torch.special.ndtr(float(SCORES[0]) + passed * float(SCORES[1] - SCORES[0]))
    return 2**0.5 * torch.erfinv(2 * torch.lerp(levels[..., 0], levels[..., 1], luck) - 1)
