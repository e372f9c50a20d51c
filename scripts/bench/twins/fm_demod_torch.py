"""Broadcast FM from complex64 IQ: synthesise, tune, filter, decimate, discriminate."""

import torch
from torch import Tensor, pi
from torch.nn.functional import conv1d

torch.set_default_dtype(torch.float64)
fs, n, decimation = 2.4e6, 8_000_000, 10
offset, deviation, ntaps, cutoff = 310e3, 75e3, 101, 110e3
t = torch.arange(n) / fs


def tone(f: float, level: float) -> Tensor:
    return level * deviation / f * torch.sin(2 * pi * f * t)


def cis64(phase: Tensor) -> Tensor:
    return torch.complex(phase.cos().float(), phase.sin().float())


wanted = cis64(2 * pi * offset * t + tone(1000, 0.6) + tone(3700, 0.3))
other = cis64(-2 * pi * 150e3 * t + tone(440, 0.8))
iq = 0.5 * wanted + 0.8 * other

taps = torch.sinc(2 * cutoff / fs * (torch.arange(ntaps) - ntaps // 2))
taps *= torch.hamming_window(ntaps, periodic=False)
taps = (taps / taps.sum()).float()

# A strided convolution of each part filters and decimates at once.
tuned = iq * cis64(-2 * pi * offset * t)
parts = torch.stack([tuned.real, tuned.imag])[None]
parts = conv1d(parts, taps.flip(0).repeat(2, 1, 1), stride=decimation, groups=2)[0]
channel = torch.complex(parts[0], parts[1])
assert channel.dtype == torch.complex64, "the channel was widened"

rate = fs / decimation
audio = torch.angle(channel[1:] * channel[:-1].conj()) * (rate / (2 * pi * deviation))

m = round(rate)
spectrum = torch.fft.rfft(audio[-m:]).abs() * (2 / m)
print((channel.real**2 + channel.imag**2).mean().item())
print((audio**2).mean().sqrt().item())
print(spectrum[1000].item())
print(spectrum[3700].item())
print(spectrum.argmax().item())
