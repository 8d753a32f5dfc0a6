"""Next-day models trained on one channel: settings, network, trainer, diagnosis and sweeps."""
