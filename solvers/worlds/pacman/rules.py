"""The rules of the ghost game. Each kernel changes a game in place."""

from solvers.jit import kernel
from solvers.rng import Rng, uniform
from solvers.worlds.pacman.ghosts import draw_ghost_move
from solvers.worlds.pacman.maze import DOWN, LEFT, RIGHT, SCARED_MOVES, STOP, UP, Maze
from solvers.worlds.pacman.state import (
    A_CAPSULE,
    A_PELLET,
    ATE,
    CATCHERS,
    EATEN,
    FACING,
    GHOST_SIZE,
    HALFWAY,
    HEADING,
    LOST,
    NOTHING,
    PACMAN,
    PELLETS_LEFT,
    PLAYING,
    SPOT,
    STATUS,
    TIMER,
    TURNS,
    WON,
    Game,
    add_to_score,
    empty_games,
    food_fields,
    ghost_fields,
    has_food,
    remove_food,
    set_size,
)


@kernel
def play_turn(maze: Maze, game: Game, action: int, rng: Rng) -> float:
    """Pac-Man moves, then each ghost. Returns what is added to the score. The game must not be over."""
    direction = _after_slip(maze, action, rng)
    reward = leaving_reward(maze, game, direction)
    move_pacman(maze, game, direction)
    for ghost in range(len(maze.homes)):
        if game[STATUS] == PLAYING:
            move_ghost(maze, game, ghost, draw_ghost_move(maze, game, ghost, rng))
    reward += final_reward(maze, game) if maze.pays_on_leaving else event_reward(maze, game)
    game[TURNS] += 1
    add_to_score(game, reward)
    return reward


@kernel
def legal_actions(maze: Maze, game: Game) -> int:
    """A set of directions: see `set_size` and `set_member`."""
    return int(maze.offered[game[PACMAN]])


@kernel
def move_pacman(maze: Maze, game: Game, direction: int) -> None:
    if direction != STOP:
        game[FACING] = direction
    place_pacman(maze, game, maze.reached[game[PACMAN], direction])


@kernel
def place_pacman(maze: Maze, game: Game, spot: int) -> None:
    """He eats what is on the spot, and then meets any ghost there."""
    game[PACMAN], game[ATE], game[EATEN], game[CATCHERS] = spot, NOTHING, 0, 0
    if has_food(maze, game, spot):
        _eat(maze, game, spot)
    elif maze.ends_game[spot]:
        game[STATUS] = WON if maze.move_reward[spot] > 0 else LOST
    for ghost in range(len(maze.homes)):
        _collide(maze, game, ghost)


@kernel
def move_ghost(maze: Maze, game: Game, ghost: int, direction: int) -> None:
    """A scared ghost goes half a cell. Between cells as its time ends, it takes the upper or right one."""
    at = ghost_fields(ghost)
    game[at + HEADING] = direction
    if game[at + TIMER] == 0 or game[at + HALFWAY]:
        arrives = True
    else:
        arrives = game[at + TIMER] == 1 and direction in (UP, RIGHT)
    if arrives:
        game[at + SPOT] = maze.neighbours[game[at + SPOT], direction]
    game[at + TIMER] = max(game[at + TIMER] - 1, 0)
    game[at + HALFWAY] = not arrives and game[at + TIMER] > 0 and direction != STOP
    if not maze.chase:
        _collide(maze, game, ghost)
    elif ghost == len(maze.homes) - 1:  # they move all at once, so none catches him until the last has moved
        for each in range(len(maze.homes)):
            _collide(maze, game, each)


@kernel
def take_back_ghost_move(game: Game, before_ghosts: Game, ghost: int) -> None:
    """Undo `move_ghost`, given the game as it was before any ghost moved in this turn."""
    for field in range(ghost_fields(ghost), ghost_fields(ghost) + GHOST_SIZE):
        game[field] = before_ghosts[field]
    game[STATUS], game[CATCHERS] = PLAYING, 0
    game[EATEN] &= before_ghosts[EATEN] | ~(1 << ghost)


@kernel
def event_reward(maze: Maze, game: Game) -> float:
    """What the latest turn's events pay. Berkeley's game adds them up; a chase pays only the gravest."""
    move, ate_pellet = float(maze.move_reward[game[PACMAN]]), game[ATE] == A_PELLET
    if maze.chase:
        return maze.catch_reward if game[CATCHERS] else maze.pellet_reward if ate_pellet else move
    food = maze.pellet_reward * ate_pellet + maze.win_reward * (game[STATUS] == WON)
    ghosts = maze.ghost_reward * set_size(game[EATEN]) + maze.catch_reward * set_size(game[CATCHERS])
    return float(move + food + ghosts)


@kernel
def leaving_reward(maze: Maze, game: Game, direction: int) -> float:
    """What a chase pays before Pac-Man moves: for where he stands, and for bumping the map's edge."""
    if not maze.chase:
        return 0.0
    edge = maze.edge_reward if maze.bumps[game[PACMAN]] >> direction & 1 else 0.0
    return event_reward(maze, game) + edge if maze.pays_on_leaving else edge


@kernel
def final_reward(maze: Maze, game: Game) -> float:
    """The part of the score that a chase pays for standing where the game ended."""
    return event_reward(maze, game) if maze.pays_on_leaving and game[STATUS] != PLAYING else 0.0


@kernel
def final_value(maze: Maze, game: Game, gamma: float) -> float:
    """What the end of a game is worth. In a discounted return, it takes the place of `final_reward`."""
    if maze.terminals_repeat and game[STATUS] != PLAYING:
        return event_reward(maze, game) / (1 - gamma)
    return final_reward(maze, game)


@kernel
def ghost_position(maze: Maze, game: Game, ghost: int) -> tuple[int, int]:
    """Row and column, in half cells."""
    at = ghost_fields(ghost)
    spot, heading, halfway = game[at + SPOT], game[at + HEADING], game[at + HALFWAY]
    row = 2 * maze.row[spot] + halfway * (int(heading == DOWN) - int(heading == UP))
    column = 2 * maze.column[spot] + halfway * (int(heading == RIGHT) - int(heading == LEFT))
    return row, column


@kernel
def start_game(maze: Maze, game: Game, spot: int) -> None:
    """Put everything on its start, and Pac-Man on a spot."""
    game[:] = 0
    game[FACING], game[PELLETS_LEFT] = STOP, maze.pellet_count
    for ghost in range(len(maze.homes)):
        send_home(maze, game, ghost)
    for food in range(len(maze.food_spots)):
        game[food_fields(maze) + (food >> 6)] |= 1 << (food & 63)
    place_pacman(maze, game, spot)


def new_game(maze: Maze) -> Game:
    game: Game = empty_games(maze, 1)[0]
    start_game(maze, game, maze.start)
    return game


@kernel
def send_home(maze: Maze, game: Game, ghost: int) -> None:
    at = ghost_fields(ghost)
    game[at + SPOT], game[at + HEADING], game[at + HALFWAY], game[at + TIMER] = maze.homes[ghost], STOP, 0, 0


@kernel
def _eat(maze: Maze, game: Game, spot: int) -> None:
    remove_food(maze, game, spot)
    if maze.food_at[spot] < maze.pellet_count:
        game[ATE] = A_PELLET
        game[PELLETS_LEFT] -= 1
        if game[PELLETS_LEFT] == 0:
            game[STATUS] = WON
    else:
        game[ATE] = A_CAPSULE
        for ghost in range(len(maze.homes)):
            game[ghost_fields(ghost) + TIMER] = SCARED_MOVES


@kernel
def _collide(maze: Maze, game: Game, ghost: int) -> None:
    """They meet at a distance under 0.7: the ghost is on his cell, or halfway into it or out of it."""
    at, pacman = ghost_fields(ghost), game[PACMAN]
    spot = game[at + SPOT]
    if spot != pacman and not (game[at + HALFWAY] and maze.neighbours[spot, game[at + HEADING]] == pacman):
        return
    if game[at + TIMER]:
        game[EATEN] |= 1 << ghost
        send_home(maze, game, ghost)
    elif game[STATUS] != WON or maze.chase:
        game[CATCHERS] |= 1 << ghost
        game[STATUS] = LOST


@kernel
def _after_slip(maze: Maze, action: int, rng: Rng) -> int:
    drawn = uniform(rng) if maze.slip > 0 else 1.0
    if drawn < maze.slip:
        return (action + (1 if drawn < maze.slip / 2 else 3)) % 4
    return action
