"""ComptonUNet, after Appendix A of the paper. docs/networks.md lists what the text leaves open."""

import torch
from torch import Tensor, nn
from torch.nn import functional

EVENT_CHANNELS = 16
LATENT = 128


def conv_block(inputs: int, middle: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, middle, 3, padding=1, bias=False),
        nn.BatchNorm2d(middle),
        nn.LeakyReLU(inplace=True),
        nn.Conv2d(middle, outputs, 3, padding=1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.LeakyReLU(inplace=True),
    )


class EventEncoder(nn.Module):
    """A shared-weight MLP of 64 and 128 units over the events, then a max-pool."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(EVENT_CHANNELS, 64)
        self.latent = nn.Linear(64, LATENT)

    def forward(self, events: Tensor) -> Tensor:
        if self.training:
            # Only the events that win the pool have a gradient: find them without one, and run just those again.
            with torch.no_grad():
                winners = self.encode(events).max(dim=1).indices
            events = events.gather(1, winners[..., None].expand(-1, -1, EVENT_CHANNELS))
        # The activation rises monotonically, so it can follow the pool.
        return functional.leaky_relu(self.encode(events).amax(dim=1))

    def encode(self, events: Tensor) -> Tensor:
        encoded: Tensor = self.latent(functional.leaky_relu(self.hidden(events)))
        return encoded


class UpStage(nn.Module):
    def __init__(self, channels: int, outputs: int) -> None:
        super().__init__()
        self.enlarge = nn.ConvTranspose2d(channels, channels, 2, stride=2)
        self.block = conv_block(2 * channels, channels, outputs)

    def forward(self, below: Tensor, skip: Tensor) -> Tensor:
        merged: Tensor = self.block(torch.cat([self.enlarge(below), skip], dim=1))
        return merged


class ComptonUNet(nn.Module):
    """From back-projections (batch, 2, size, size) and events (batch, n, 16) to a map (batch, 1, size, size)."""

    def __init__(self, size: int) -> None:
        super().__init__()
        if size % 16:
            raise ValueError(f"the map size must be a multiple of 16, not {size}")
        self.seed_size = size // 16
        self.events = EventEncoder()
        self.spread = nn.Linear(LATENT, LATENT * self.seed_size**2)
        self.down = nn.ModuleList([conv_block(2, 32, 32), conv_block(32, 64, 64), conv_block(64, 128, 128)])
        self.bottleneck = conv_block(256, 128, 128)
        self.up = nn.ModuleList([UpStage(128, 64), UpStage(64, 32), UpStage(32, 32)])
        self.head = nn.Conv2d(32, 1, 1)
        # The target is zero nearly everywhere, so starting there saves the first epoch.
        for parameter in self.head.parameters():
            nn.init.zeros_(parameter)

    def forward(self, images: Tensor, events: Tensor) -> Tensor:
        skips = []
        for stage in self.down:
            skips.append(stage(images))
            images = functional.max_pool2d(skips[-1], 2)
        seed = self.spread(self.events(events)).view(-1, LATENT, self.seed_size, self.seed_size)
        features = self.bottleneck(torch.cat([images, functional.interpolate(seed, scale_factor=2)], dim=1))
        for stage, skip in zip(self.up, reversed(skips), strict=True):
            features = stage(features, skip)
        sky: Tensor = self.head(features)
        return sky
