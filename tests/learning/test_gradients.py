"""The written-out backward pass and the optimizers, against autograd and torch.optim."""

import pytest
import torch
from torch.nn import functional

from forecast import Config
from forecast.learning.descent import Descent
from forecast.learning.network import Network, Shape
from forecast.learning.optimizers import optimizer

PLAIN = {
    "relu": lambda z, _: functional.relu(z),
    "leaky": lambda z, _: functional.leaky_relu(z, 0.01),
    "parametric": lambda z, slope: z.clamp(min=0) + slope * z.clamp(max=0),
    "elu": lambda z, _: functional.elu(z),
    "maxout": lambda z, _: z.unflatten(-1, (2, -1)).amax(-2),
    "sigmoid": lambda z, _: torch.sigmoid(z),
    "hard_sigmoid": lambda z, _: functional.hardsigmoid(z),
}


def normal(*size, seed=0):
    return torch.randn(size, dtype=torch.float64, generator=torch.Generator().manual_seed(seed))


def plain_forward(network, values, x, masks):
    shape = network.shape
    for index, ((weight, bias, slope), mask) in enumerate(zip(network.split(values), masks, strict=True)):
        z = (x * mask) @ weight + bias
        if index == shape.depth:
            return z
        a = PLAIN[shape.activation](z, slope)
        x = x + a if shape.residual and index else a
    raise AssertionError


@pytest.mark.parametrize("activation", PLAIN)
@pytest.mark.parametrize(("depth", "residual"), [(0, False), (2, False), (3, True)])
@pytest.mark.parametrize(("outputs", "dropout"), [(1, False), (1, True), (2, False)])
def test_backward_matches_autograd(activation, depth, residual, outputs, dropout):
    network = Network(Shape(5, 4, depth, outputs, activation, residual), count=3, dtype=torch.float64)
    network.values.copy_(normal(len(network.values)))
    x, g, tape = normal(3, 6, 5, seed=1), normal(3, 6, outputs, seed=2), []
    drop = (lambda x: 2.0 * (normal(*x.shape, seed=len(tape)) > 0)) if dropout else None
    output = network.forward(x, tape, drop)
    gradient = torch.zeros_like(network.values)
    at_inputs = network.backward(tape, g, network.split(gradient), to_inputs=True)

    values, inputs = network.values.clone().requires_grad_(), x.clone().requires_grad_()
    expected = plain_forward(network, values, inputs, [step.kept if dropout else 1 for step in tape])
    torch.testing.assert_close(output, expected)
    torch.testing.assert_close((gradient, at_inputs), torch.autograd.grad(expected, (values, inputs), g))


@pytest.mark.parametrize(("loss", "plain"), [("mae", functional.l1_loss), ("mse", functional.mse_loss)])
def test_the_losses_and_penalties_match_autograd_and_spare_the_biases(loss, plain):
    x, y = normal(9, 5), normal(9, 1, seed=1)
    descent = Descent(Config(depth=2, width=4, loss=loss, l1=0.3, l2=0.7), [0], x, y)
    network = descent.network
    network.values.copy_(normal(len(network.values), seed=2))
    descent.differentiate(x[None], y[None])

    values = network.values.clone().requires_grad_()
    weights = torch.cat([layer.weight.flatten() for layer in network.split(values)])
    total = plain(plain_forward(network, values, x[None], [1] * 3), y[None])
    total = total + 0.3 * weights.abs().sum() + 0.7 * weights.square().sum() / 2
    torch.testing.assert_close(descent.gradient, torch.autograd.grad(total, values)[0])


@pytest.mark.parametrize(
    ("name", "theirs"),
    [
        ("sgd", lambda values: torch.optim.SGD(values, 0.05)),
        ("momentum", lambda values: torch.optim.SGD(values, 0.05, momentum=0.8)),
        ("adagrad", lambda values: torch.optim.Adagrad(values, 0.05)),
        ("rmsprop", lambda values: torch.optim.RMSprop(values, 0.05, alpha=0.7)),
        ("adam", lambda values: torch.optim.Adam(values, 0.05, betas=(0.8, 0.999))),
    ],
)
def test_optimizers_match_torch(name, theirs):
    values, gradient = normal(50).float(), torch.zeros(50)
    expected = values.clone().requires_grad_()
    step, reference = optimizer(name, values, gradient, momentum=0.8, alpha=0.7), theirs([expected])
    for seed in range(1, 21):
        expected.grad = gradient.copy_(normal(50, seed=seed)).clone()
        if name == "rmsprop" and seed == 1:
            # torch's average starts at zero, and the lecture's at the first gradient.
            reference.state[expected] = {"step": torch.zeros(()), "square_avg": gradient**2}
        step(0.05)
        reference.step()
    torch.testing.assert_close(values, expected.detach())


def test_rmsprops_first_step_is_the_learning_rate():
    values = torch.zeros(2)
    optimizer("rmsprop", values, torch.tensor([300.0, -0.02]))(0.1)
    assert values.tolist() == pytest.approx([-0.1, 0.1], rel=1e-4)


def test_an_epoch_visits_each_row_once_and_members_resample():
    x = torch.arange(5000.0)[:, None].expand(-1, 40)

    def visited(**settings):
        batches = list(Descent(Config(**settings), [0], x, x[:, :1]).batches())
        assert all(torch.equal(inputs[..., :1], targets) for inputs, targets in batches)
        assert [targets.shape[1] for _, targets in batches] == [64] * 78 + [8]
        return torch.cat([targets for _, targets in batches], 1)[..., 0].sort().values

    assert torch.equal(visited()[0], x[:, 0])
    first, second = visited(members=2)
    assert not torch.equal(first, second)
    assert len(first.unique()) == pytest.approx(0.632 * 5000, rel=0.03)


def test_dropout_drops_inputs_too_and_keeps_their_mean():
    x = torch.ones(4000, 1)
    descent = Descent(Config(depth=0, dropout=0.25, loss="mse"), [0], x, 0 * x)
    descent.network.layers[0].weight.fill_(1)
    descent.differentiate(x[None], 0 * x[None])
    # With a mask m of mean 1, the weight's gradient is 2 E[m²] and the bias's is 2 E[m].
    assert descent.gradient.tolist() == pytest.approx([2 / 0.75, 2], rel=0.04)
