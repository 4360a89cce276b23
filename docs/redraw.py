"""Draws the manual's pictures again with the product itself: python -m docs.redraw"""

import shlex
import sys
from pathlib import Path

from game.cli import main

PICTURES = {
    "arcade.gif": "maze-small --algorithm approximate-q --seed 6 --by step --speed 15 --seconds 11.8 "
    "--size 1120x630 --view detail=false",
    "plan.png": 'berkeley-book --at "3 sweeps" --view selected=[0,2]',
    "play.png": 'pacman-4x4 --scene play --view mode=crowd --view "policy=Policy 2" --at "25 steps"',
    "learn.png": 'pacman-4x4 --scene learn --at "1500 steps" --by step --seed 1',
    "race.png": 'track-small --at "302 episodes" --view tab=walk',
    "compare.png": "cliff --scene compare --view race=cliff --view seeds=30",
    "experiment.png": "random-walk-19 --scene compare --view experiment=n-step --view detail=false",
    "pacman.png": 'maze-medium --view player=lookahead --view seed=1 --at "40 steps"',
    "weights.png": 'maze-medium --algorithm approximate-q --at "9000 steps" '
    "--view tab=q --view feature=trapped",
    "simple.png": 'pacman-4x4 --scene learn --at "1500 steps" --by step --seed 1 --view detail=false',
    "bandit.png": 'bandit --scene learn --algorithm ucb --at "60 steps"',
    "mountain-car.png": 'mountain-car --scene learn --at "20000 steps" '
    "--view tab=state --view spot=[-0.7,0.02]",
    "edit.png": "pacman-maze --scene edit",
}

if __name__ == "__main__":
    folder = Path(__file__).parent / "pictures"
    for name in sys.argv[1:] or PICTURES:
        if status := main(["render", *shlex.split(PICTURES[name]), "--out", str(folder / name)]):
            sys.exit(status)
