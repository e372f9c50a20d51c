"""Broadcast FM from complex64 IQ: synthesise, tune, filter, decimate, discriminate."""

from typing import Any

import numpy as np
from numpy import pi

Array = Any  # NumPy's stubs lose the type of an array in arithmetic

fs, n, decimation = 2.4e6, 8_000_000, 10
offset, deviation, ntaps, cutoff = 310e3, 75e3, 101, 110e3
t = np.arange(n) / fs


def tone(f: float, level: float) -> Array:
    return level * deviation / f * np.sin(2 * pi * f * t)


def cis64(phase: Array) -> Array:
    z = np.empty(phase.shape, np.complex64)
    z.real, z.imag = np.cos(phase), np.sin(phase)
    return z


wanted = cis64(2 * pi * offset * t + tone(1000, 0.6) + tone(3700, 0.3))
other = cis64(-2 * pi * 150e3 * t + tone(440, 0.8))
iq = 0.5 * wanted + 0.8 * other

taps = np.sinc(2 * cutoff / fs * (np.arange(ntaps) - ntaps // 2)) * np.hamming(ntaps)
taps = (taps / taps.sum()).astype(np.float32)

tuned = iq * cis64(-2 * pi * offset * t)
channel = np.convolve(tuned, taps, mode="valid")[::decimation]
assert channel.dtype == np.complex64, "the channel was widened"

rate = fs / decimation
audio = np.angle(channel[1:] * channel[:-1].conj()) * (rate / (2 * pi * deviation))

m = round(rate)
spectrum = np.abs(np.fft.rfft(audio[-m:])) * (2 / m)
print(np.mean(channel.real**2 + channel.imag**2))
print(np.sqrt(np.mean(audio**2)))
print(spectrum[1000])
print(spectrum[3700])
print(spectrum.argmax())
