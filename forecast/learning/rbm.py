"""Layer-wise pre-training: each hidden layer learns, without targets, to rebuild the layer below."""

import torch

from forecast.learning.descent import Descent

EPOCHS = 5
# The first layer's inputs are unbounded, so it needs shorter steps.
FIRST_RATE, RATE = 0.01, 0.2


def pretrain(descent: Descent) -> None:
    """Train each layer as a restricted Boltzmann machine, by one-step contrastive divergence."""
    layers = descent.network.layers[:-1]
    for index, (weight, bias, _) in enumerate(layers):
        visible_bias = weight.new_zeros(len(weight), 1, weight.shape[1])
        for _epoch in range(EPOCHS):
            for visible, _targets in descent.batches():
                for below in layers[:index]:
                    visible = torch.baddbmm(below.bias, visible, below.weight).sigmoid_()
                hidden = torch.baddbmm(bias, visible, weight).sigmoid_()
                rebuilt = torch.baddbmm(visible_bias, descent.uniform(hidden).lt_(hidden), weight.mT)
                if index:
                    rebuilt.sigmoid_()
                echo = torch.baddbmm(bias, rebuilt, weight).sigmoid_()
                rate = (RATE if index else FIRST_RATE) * min(1, 100 / weight.shape[2]) / visible.shape[1]
                weight.add_(visible.mT @ hidden - rebuilt.mT @ echo, alpha=rate)
                bias.add_((hidden - echo).sum(1, keepdim=True), alpha=rate)
                visible_bias.add_((visible - rebuilt).sum(1, keepdim=True), alpha=rate)
