"""The three networks, after Appendix A of the paper. docs/networks.md lists what the text leaves open.

Each takes back-projections (batch, 2, size, size) and events (batch, n, 16), and gives a map (batch, 1, size, size).
"""

from collections.abc import Callable
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

EVENT_CHANNELS = 16
LATENT = 128

SEGMENTS = "front", "rear", "side", "bgo"
IMAGES = "compton", "pinhole"


def shrunk(size: int, factor: int) -> int:
    if size % factor:
        raise ValueError(f"the map size must be a multiple of {factor}, not {size}")
    return size // factor


def zeroed[Layer: nn.Module](layer: Layer) -> Layer:
    """For the last layer. The target is zero nearly everywhere, so starting there saves the first epoch."""
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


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
                winners = self.encode(events).argmax(dim=2)
            events = events.gather(1, winners[..., None].expand(-1, -1, EVENT_CHANNELS))
        # The bias and the activation keep the events' order, so they can follow the pool.
        return functional.leaky_relu(self.encode(events).amax(dim=2) + self.latent.bias)

    def encode(self, events: Tensor) -> Tensor:
        """Gives (batch, 128, n): pooling is fastest along the last axis."""
        return self.latent.weight.expand(events.shape[0], -1, -1) @ functional.leaky_relu(self.hidden(events)).mT


class UpStage(nn.Module):
    def __init__(self, channels: int, outputs: int) -> None:
        super().__init__()
        self.enlarge = nn.ConvTranspose2d(channels, channels, 2, stride=2)
        self.block = conv_block(2 * channels, channels, outputs)

    def forward(self, below: Tensor, skip: Tensor) -> Tensor:
        merged: Tensor = self.block(torch.cat([self.enlarge(below), skip], dim=1))
        return merged


class Unet(nn.Module):
    """The paper gives no widths; these give its 18,817 parameters."""

    def __init__(self, widths: tuple[int, ...] = (11, 14), middle: int = 20, last: int = 7, joined: int = 0) -> None:
        super().__init__()
        self.down = nn.ModuleList(conv_block(a, b, b) for a, b in pairwise([len(IMAGES), *widths]))
        self.bottleneck = conv_block(widths[-1] + joined, middle, widths[-1])
        self.up = nn.ModuleList(UpStage(a, b) for a, b in pairwise([*reversed(widths), last]))
        self.head = zeroed(nn.Conv2d(last, 1, 1))

    def join(self, features: Tensor, events: Tensor) -> Tensor:
        return features

    def forward(self, images: Tensor, events: Tensor) -> Tensor:
        skips = []
        for stage in self.down:
            skips.append(stage(images))
            images = functional.max_pool2d(skips[-1], 2)
        features = self.bottleneck(self.join(images, events))
        for stage, skip in zip(self.up, reversed(skips), strict=True):
            features = stage(features, skip)
        sky: Tensor = self.head(features)
        return sky


class EventSeed(nn.Module):
    """From events to a small square of feature maps."""

    def __init__(self, channels: int, size: int) -> None:
        super().__init__()
        self.shape = channels, size, size
        self.encoder = EventEncoder()
        # Maxima over thousands of events differ little between bursts, and nothing is learned unless that is magnified.
        self.norm = nn.BatchNorm1d(LATENT)
        self.spread = nn.Linear(LATENT, channels * size**2)

    def forward(self, events: Tensor) -> Tensor:
        seed: Tensor = self.spread(self.norm(self.encoder(events)))
        return seed.view(-1, *self.shape)


class ComptonUNet(Unet):
    def __init__(self, size: int) -> None:
        super().__init__((32, 64, 128), middle=128, last=32, joined=LATENT)
        self.seed = EventSeed(LATENT, shrunk(size, 16))

    def join(self, features: Tensor, events: Tensor) -> Tensor:
        return torch.cat([features, functional.interpolate(self.seed(events), scale_factor=2)], dim=1)


class ComptonNet(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.seed = EventSeed(256, shrunk(size, 32))
        self.decoder = nn.Sequential()
        for a, b in pairwise([256, 256, 128, 64, 32]):
            self.decoder += nn.Sequential(
                nn.ConvTranspose2d(a, b, 4, 2, 1, bias=False), nn.BatchNorm2d(b), nn.LeakyReLU(inplace=True)
            )
        self.head = zeroed(nn.ConvTranspose2d(32, 1, 4, 2, 1))

    def forward(self, images: Tensor, events: Tensor) -> Tensor:
        sky: Tensor = self.head(self.decoder(self.seed(events)))
        return sky


class Ablated(nn.Module):
    """A network that is given zeros in place of one segment's channels, or of one image."""

    events_kept: Tensor
    images_kept: Tensor

    def __init__(self, network: nn.Module, without: str) -> None:
        super().__init__()
        if without not in SEGMENTS + IMAGES:
            raise ValueError(f"a network has no input named {without}")
        self.network = network
        self.register_buffer("events_kept", torch.tensor([float(s != without) for s in SEGMENTS]).repeat_interleave(4))
        self.register_buffer("images_kept", torch.tensor([float(i != without) for i in IMAGES]).view(-1, 1, 1))

    def forward(self, images: Tensor, events: Tensor) -> Tensor:
        sky: Tensor = self.network(images * self.images_kept, events * self.events_kept)
        return sky


NETWORKS: dict[str, Callable[[int], nn.Module]] = {
    "comptonunet": ComptonUNet,
    "unet": lambda _: Unet(),
    "comptonnet": ComptonNet,
}
