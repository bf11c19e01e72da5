"""From what a page records to MP3, which every phone plays. Browsers' own recorders share no format.

A page sends bare samples: mono, 16 kHz, µ-law. So there is no file to parse.
"""

import io
from typing import NamedTuple

import numpy as np
import soundfile
from numpy.typing import NDArray

from games.refusals import Code, Refused

RATE = 16_000
_FRAME = RATE // 50
# A level is a frame's root mean square, of a full scale of 1.
_FAINTEST_VOICE, _EVEN_LEVEL, _HIGHEST_PEAK = 0.004, 0.14, 0.95
_SILENCE_BELOW_VOICE = 0.12
_SHORTEST_VOICE_FRAMES, _MARGIN_FRAMES = 4, 5
# libsndfile's way of saying 32 kbit/s.
_COMPRESSION = 0.85


class Sound(NamedTuple):
    mp3: bytes
    seconds: int


def encode(recorded: bytes, most_seconds: int) -> Sound:
    """Without the silence around it, and as loud as any other. The library lets other threads run."""
    if len(recorded) > (most_seconds + 1) * RATE:
        raise Refused(Code.SOUND_TOO_LONG, most=most_seconds)
    raw = {"format": "RAW", "subtype": "ULAW", "samplerate": RATE, "channels": 1}
    voice, file = _evened(soundfile.read(io.BytesIO(recorded), **raw)[0][: most_seconds * RATE]), io.BytesIO()
    soundfile.write(file, voice, RATE, format="MP3", bitrate_mode="CONSTANT", compression_level=_COMPRESSION)
    return Sound(file.getvalue(), max(1, round(len(voice) / RATE)))


def _evened(samples: NDArray[np.float64]) -> NDArray[np.float64]:
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    levels = frames.std(axis=1)
    if len(levels) < _SHORTEST_VOICE_FRAMES:
        raise Refused(Code.NOTHING_HEARD)
    # The tap on the button is loud too, but lasts a frame or two.
    lasting = np.lib.stride_tricks.sliding_window_view(levels, _SHORTEST_VOICE_FRAMES).min(axis=1)
    if lasting.max() < _FAINTEST_VOICE:
        raise Refused(Code.NOTHING_HEARD)
    spoken = np.flatnonzero(lasting >= lasting.max() * _SILENCE_BELOW_VOICE)
    voice = frames[max(0, spoken[0] - _MARGIN_FRAMES) : spoken[-1] + _SHORTEST_VOICE_FRAMES + _MARGIN_FRAMES]
    gain = _EVEN_LEVEL / np.sqrt(np.mean(levels[spoken] ** 2))
    # Peaks are rounded off, so that one of them does not keep the rest quiet.
    evened: NDArray[np.float64] = _HIGHEST_PEAK * np.tanh((voice.ravel() - voice.mean()) * gain)
    return evened
