"""Features of the ghost game in slow, plain Python, from a GameView alone."""

import math

STEPS = {"left": (0, -1), "up": (-1, 0), "right": (0, 1), "down": (1, 0), "stop": (0, 0)}


def moved(cell, move):
    return cell[0] + STEPS[move][0], cell[1] + STEPS[move][1]


def target_of(view, move):
    return moved(view.pacman, move)


def around(view, cell):
    """The cell itself and its open neighbours."""
    return [moved(cell, move) for move in STEPS if not view.walls[moved(cell, move)]]


def distances(view, start):
    found, queue = {start: 0}, [start]
    for cell in queue:
        for onward in around(view, cell):
            if onward not in found:
                found[onward] = found[cell] + 1
                queue.append(onward)
    return found


def classic_features(view, move):
    cell = target_of(view, move)
    ghosts = [(math.floor(row), math.ceil(column)) for row, column in (each.position for each in view.ghosts)]
    near = sum(cell in around(view, ghost) for ghost in ghosts)
    away = distances(view, cell)
    distance = min(away[pellet] for pellet in view.pellets) / view.walls.size
    return [x / 10 for x in (1, near, cell in view.pellets and not near, distance)]


def sure_to_survive(view, move, horizon=12):
    """For how many turns he can keep out of every cell that a calm ghost could have reached by then."""
    start = target_of(view, move)
    if start in view.capsules:
        return horizon
    ghosts = {(tuple(map(int, each.position)), each.heading) for each in view.ghosts}
    reached, his = {cell for cell, _ in ghosts}, {start}
    for turn in range(horizon):
        ghosts = {(moved(cell, way), way) for cell, heading in ghosts for way in _ways(view, cell, heading)}
        reached |= {cell for cell, _ in ghosts}
        his -= reached
        if not his:
            return turn
        if his & view.capsules:
            break
        his = {onward for cell in his for onward in around(view, cell)}
    return horizon


def _ways(view, cell, heading):
    ways = [way for way in STEPS if way != "stop" and not view.walls[moved(cell, way)]]
    return [way for way in ways if moved(STEPS[way], heading) != (0, 0)] or ways
