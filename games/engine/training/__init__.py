"""Makes the network's weights. Only this package needs numba, which the `train` extra installs."""
