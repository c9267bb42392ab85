"""The demo's camera. ffmpeg draws the simulated wheel or cards, and a real MediaMTX serves and records them.

Whatever comes and goes is a character in a file, which ffmpeg reads anew for every frame.
"""

import math
from collections.abc import Sequence
from pathlib import Path

from controller.games.roulette.wheels import POCKETS
from drivers.errors import UserError
from simulators.video import BAR_HEIGHT, FRAMES_A_SECOND, MediaServer

WIDTH, HEIGHT, WHEEL = 640, 360, 340
FLYING = "flying"
MOST_CARDS = 6

_POCKETS = POCKETS["single_zero"]
_INKS = {"red": "0xbb1f2c", "black": "0x15171b", "green": "0x0d8a52"}
_SUITS = {"S": ("♠", "black"), "C": ("♣", "black"), "H": ("♥", "red"), "D": ("♦", "red")}


class Camera(MediaServer):
    def __init__(self, folder: Path, game: str) -> None:
        self._texts: dict[str, str] = {}  # by file
        self._at_a_wheel = game == "roulette"
        felt = f"drawbox=h={BAR_HEIGHT}:color=0x14513a:thickness=fill"  # hides the flickering bar of the time
        drawing = self._wheel() if self._at_a_wheel else self._cards()
        super().__init__(folder, (WIDTH, HEIGHT), f"{felt},{drawing}")
        folder.mkdir(parents=True, exist_ok=True)
        self._draw([])

    def show(self, things: Sequence[str]) -> None:
        """The cards in dealing order, or where the ball is: a pocket, or `FLYING`."""
        if self.camera.poll() is not None:
            raise UserError(f"ffmpeg has stopped:\n{(self.folder / 'ffmpeg.log').read_text()[-2000:]}")
        self._draw(things)

    def _draw(self, things: Sequence[str]) -> None:
        wanted = dict.fromkeys(self._texts, " ")
        if self._at_a_wheel:
            wanted |= dict.fromkeys(things, "●")
        else:
            for place, card in enumerate(things[:MOST_CARDS]):
                suit, ink = _SUITS[card[1]]
                wanted |= {f"card{place}": "█", f"{ink}{place}": card[0].replace("T", "10") + suit}
        for name, text in wanted.items() - self._texts.items():
            (draft := self.folder / "draft").write_text(text, encoding="utf-8")
            draft.replace(self.folder / f"{name}.txt")  # so that ffmpeg never reads half a file
        self._texts = wanted

    def _changing(self, name: str, x: object, y: object, size: int, ink: str) -> str:
        self._texts[name] = ""
        return _text(f"textfile={name}.txt:reload=1", x, y, size, ink)

    def _cards(self) -> str:
        filters = []
        for place in range(MOST_CARDS):
            middle = (WIDTH * (place + 0.5) / MOST_CARDS, HEIGHT / 2)
            filters.append(
                self._changing(f"card{place}", *middle, 96, "ivory") + ":borderw=6:bordercolor=ivory"
            )
            filters += [self._changing(f"{ink}{place}", *middle, 32, _INKS[ink]) for ink in ("red", "black")]
        return ",".join([*filters, _text("text=Simulated table", WIDTH / 2, 60, 26, "0xe2c57c")])

    def _wheel(self) -> str:
        """The rotor is drawn once, and turned for each frame with the ball on it."""
        step = math.tau / len(_POCKETS)
        numbers, balls = [], []
        for index, pocket in enumerate(_POCKETS):
            numbers.append(_text(f"text={pocket}", *_on_wheel(130, index * step), 14, "white"))
            balls.append(self._changing(pocket, *_on_wheel(104, index * step), 20, "white"))
        balls.append(self._changing(FLYING, *_on_wheel(156, "-6*t"), 20, "white"))
        paint = ":".join(f"{channel}='{_rotor(step, byte)}'" for byte, channel in enumerate("bgr"))
        rotor = (
            f"color=size={WHEEL}x{WHEEL}:rate={FRAMES_A_SECOND},trim=end_frame=1,format=gbrap,"
            f"geq={paint}:a='255*lt({_RADIUS},{WHEEL / 2 - 1})',{','.join(numbers)},format=yuva420p,"
            f"loop=-1:1,setpts=N/{FRAMES_A_SECOND}/TB,{','.join(balls)},rotate=t/2:c=none"
        )
        return f"null[felt];{rotor}[rotor];[felt][rotor]overlay=(W-w)/2:(H-h)/2"


def _text(source: str, x: object, y: object, size: int, ink: str) -> str:
    return f"drawtext={source}:fontsize={size}:fontcolor={ink}:x={x}-text_w/2:y={y}-text_h/2"


def _on_wheel(radius: int, angle: object) -> tuple[str, str]:
    return f"{WHEEL / 2}+{radius}*sin({angle})", f"{WHEEL / 2}-{radius}*cos({angle})"


_RADIUS = f"hypot(X-{WHEEL / 2},Y-{WHEEL / 2})"


def _rotor(step: float, byte: int) -> str:
    """One byte of a pixel's colour, as an expression of ffmpeg's. Red and black take turns after the zero."""
    index = f"mod(round(atan2(X-{WHEEL / 2},{WHEEL / 2}-Y)/{step}),{len(_POCKETS)})"
    pocket = f"if({index},if(mod({index},2),{_INKS['red']},{_INKS['black']}),{_INKS['green']})"
    rings = ((18, "0xe2c57c"), (90, "0xa3642d"), (92, "0xe2c57c"), (142, pocket), (144, "0xe2c57c"))
    ink = "0x6b3a1a"
    for radius, inside in reversed(rings):
        ink = f"if(lt({_RADIUS},{radius}),{inside},{ink})"
    return f"mod(floor({ink}/{256**byte}),256)"
