"""The forecasts behind a creator's pages, each computed once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from forecast.channel import forecasts
from forecast.covariates import Covariates
from forecast.dashboard.hosting.jobs import job
from forecast.dashboard.hosting.limits import admit
from forecast.dashboard.visitor import Channel, remember, visitor
from forecast.outlook.bands import Outlook

if TYPE_CHECKING:
    from forecast.learning.model import Model

T = TypeVar("T")


@dataclass(frozen=True)
class Results:
    """For one channel and one model, which is None for Viewcast's own."""

    channel: Channel
    model: "Model | None" = None

    @cached_property
    def covariates(self) -> Covariates:
        return forecasts.with_uploads(self.channel.covariates, self.channel.reading, visitor().notebook)

    @property
    def group(self) -> str:
        return forecasts.group_of(self.channel.reading)

    def outlook(self) -> Outlook:
        reading = self.channel.reading
        return self.computed(
            "outlook", lambda: forecasts.outlook_of(reading, self.covariates, self.model), fits=1
        )

    def remember(self, slot: str, compute: Callable[[], T], *key: Hashable) -> T:
        key = (self.channel.file_key, self.covariates, self.model, *key)
        return remember(f"{slot} {self.model is None}", key, compute)

    def computed(self, slot: str, compute: Callable[[], T], *key: Hashable, fits: int = 0) -> T:
        """As `remember`, for work that waits its turn and refits the visitor's model `fits` times."""

        def in_turn() -> T:
            need = None
            if self.model and fits:
                from forecast.learning import cost

                need = cost.memory(self.model.config, len(self.channel.views))
                admit(fits * cost.work(self.model.config, len(self.channel.views)), need)
            with job(need, doing="Refitting your model…" if need else ""):
                return compute()

        return self.remember(slot, in_turn, *key)
