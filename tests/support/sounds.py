"""A stand-in for a voice, as a page sends it and as Chromium takes it for its microphone."""

import io

import numpy as np
import soundfile

RATE = 16_000


def voice(seconds, level=0.3, pitch=220, silence=0.0):
    """It wavers, or a browser would filter it out as a hum."""
    at = np.arange(int(seconds * RATE)) / RATE
    phase = 2 * np.pi * pitch * (at + 0.004 * np.sin(2 * np.pi * 5 * at))
    tone = sum(np.sin(phase * overtone) / overtone for overtone in (1, 2, 3)) * (0.7 + 0.3 * np.sin(19 * at))
    quiet = np.zeros(int(silence * RATE))
    return np.concatenate([quiet, level * tone / 2, quiet])


def as_sent(samples):
    file = io.BytesIO()
    soundfile.write(file, samples, RATE, format="RAW", subtype="ULAW")
    return file.getvalue()


def heard(mp3):
    """Its seconds, its level and its pitch."""
    samples, rate = soundfile.read(io.BytesIO(mp3))
    pitch = np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)
    return len(samples) / rate, samples.std(), pitch


def microphone_flags(folder):
    soundfile.write(folder / "voice.wav", voice(30), RATE)
    fakes = ("device-for-media-stream", "ui-for-media-stream")
    return [
        *(f"--use-fake-{fake}" for fake in fakes),
        f"--use-file-for-fake-audio-capture={folder}/voice.wav",
    ]
