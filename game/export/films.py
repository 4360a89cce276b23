"""Records part of the run as a GIF or an MP4."""

import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import pygame

from game.export.pictures import Screen
from game.export.sizes import Size, check_picture_size
from solvers.errors import InputError
from solvers.processes import start_program

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SECONDS = 120
_GIF_PIXELS = 400_000_000  # over all frames: Pillow holds them in memory, a byte each, twice


class Gif:
    rate = 20

    def __init__(self, size: Size, seconds: float) -> None:
        if seconds > (longest := _GIF_PIXELS / (size[0] * size[1] * self.rate)):
            raise InputError(
                f"A GIF of {size[0]}x{size[1]} can last {int(longest)} s at most. Shrink it, or use MP4."
            )
        self._size = size
        self._frames: list[Image] = []

    def add(self, pixels: bytes) -> None:
        from PIL import Image  # it would slow the launch

        image = Image.frombytes("RGB", self._size, pixels)
        self._frames.append(image.quantize(255, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE))

    def finish(self) -> bytes:
        data, (first, *rest) = BytesIO(), self._frames
        durations = [1000 // self.rate] * len(rest) + [1500]  # a pause before it loops
        first.save(data, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
        return data.getvalue()

    def close(self) -> None:
        self._frames = []


class Mp4:
    rate = 30

    def __init__(self, size: Size, seconds: float) -> None:
        program = shutil.which("ffmpeg")
        if program is None:
            raise InputError(
                "MP4 needs the ffmpeg program, which was not found. Install it, or export a GIF."
            )
        self._folder = TemporaryDirectory(ignore_cleanup_errors=True)
        self._film = Path(self._folder.name) / "film.mp4"
        reading = f"-loglevel error -f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {self.rate} -i -"
        # Players want yuv420p, which wants even sides.
        writing = (
            "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv -pix_fmt yuv420p"
        )
        # The pixels are sRGB, which has the primaries of BT.709 and a curve of its own.
        writing += " -colorspace bt709 -color_range tv -color_primaries bt709 -color_trc iec61966-2-1"
        writing += " -movflags +faststart"
        command = [program, *reading.split(), *writing.split(), str(self._film)]
        self._ffmpeg = start_program(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE)

    def add(self, pixels: bytes) -> None:
        assert self._ffmpeg.stdin is not None
        try:
            self._ffmpeg.stdin.write(pixels)
        except OSError:
            raise self._failure(self._ffmpeg.communicate()[1]) from None

    def finish(self) -> bytes:
        complaint = self._ffmpeg.communicate()[1]
        if self._ffmpeg.returncode:
            raise self._failure(complaint)
        return self._film.read_bytes()

    def close(self) -> None:
        self._ffmpeg.kill()
        self._ffmpeg.wait()
        self._folder.cleanup()

    @staticmethod
    def _failure(complaint: bytes) -> InputError:
        return InputError(f"ffmpeg could not write the film: {complaint.decode(errors='replace').strip()}")


ENCODERS: dict[str, type[Gif] | type[Mp4]] = {".gif": Gif, ".mp4": Mp4}


class Recording:
    """Plays the scene on a clock of its own, so that a slow machine makes the same film as a fast one.

    Until it is `complete`, call `shoot` and give the result to `encoder.add`; then `encoder.finish`.
    """

    def __init__(self, screen: Screen, path: Path, size: Size, seconds: float, board_only: bool) -> None:
        check_picture_size(size)
        if not 0 < seconds <= LONGEST_SECONDS:
            raise InputError(f"A film lasts up to {LONGEST_SECONDS} seconds, not {seconds:g}.")
        self.path = path
        self.encoder = ENCODERS[path.suffix.lower()](size, seconds)
        self._screen, self._size, self._board_only = screen, size, board_only
        self._frames = max(1, round(seconds * self.encoder.rate))
        self._shot = 0

    @property
    def progress(self) -> float:
        return self._shot / self._frames

    @property
    def complete(self) -> bool:
        return self._shot >= self._frames

    def shoot(self) -> bytes:
        scenes, rate = self._screen.scenes, self.encoder.rate
        playback = scenes.shown.transported if scenes.shown else None
        if playback and self._shot == 0 and not playback.seekable.done:
            playback.play()
        elif self._shot:
            scenes.advance(1 / rate)
        if playback and playback.seekable.done:
            self._frames = min(self._frames, self._shot + int(rate * playback.aftermath))
        self._shot += 1
        return pygame.image.tobytes(self._screen.picture(self._size, board_only=self._board_only), "RGB")

    def close(self) -> None:
        self.encoder.close()
