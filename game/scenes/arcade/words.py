"""What the Play tab says about a game of Pac-Man."""

from game.scenes.arcade.match import MatchClock, PacmanMatch
from game.scenes.arcade.rival import Rival
from game.ui.figures import amount
from solvers.text.words import counted
from solvers.worlds.pacman.maze import ACTION_NAMES, STOP, Maze


def status(clock: MatchClock) -> str:
    """What is going on, and what can be done next."""
    match, decision = clock.match, clock.match.last_decision
    if match.done:
        return "You can take back a few moves, and try another way." if match.view.lost else ""
    if match.compiling:
        return "Compiling the agent. This takes up to a minute, the first time only."
    if match.adviser and decision is None:
        return match.adviser.preparing if match.unprepared else ""
    if decision and match.agent is None:
        return (
            "Hint: wait here, with S."
            if decision.action == STOP
            else f"Hint: go {ACTION_NAMES[decision.action]}."
        )
    if decision:
        return (
            "Lines are futures that it imagines; × marks a catch."
            if decision.futures
            else "An arrow key takes over."
        )
    if not match.live:
        return f"Move {match.time} of {match.end}. An arrow key plays on from here; Space replays."
    if clock.paused:
        return "An arrow key goes on."
    if match.helped:
        return "With hints or rewinding, a game earns no best score."
    if match.joystick.turn_by_turn:
        return f"{_aim(match.maze)} Each arrow key is one move, and the ghosts wait for you."
    return f"{_aim(match.maze)} A turn that you press early is taken at the next opening."


def _aim(maze: Maze) -> str:
    """With what the score is made of, where every move costs the same."""
    if maze.chase:
        return "Eat every pellet."
    pellet, move, catch = map(amount, (maze.pellet_reward, -maze.move_reward[maze.start], -maze.catch_reward))
    aim = f"Eat every pellet, for {pellet} each and {amount(maze.win_reward)} more at the end."
    costs = f"A move or a wait costs {move}, and being caught {catch}."
    if len(maze.food_spots) > maze.pellet_count and len(maze.homes):
        return f"{aim} {costs} After a big capsule he can eat ghosts, for {amount(maze.ghost_reward)} each."
    return f"{aim} {costs}"


def outcome(match: PacmanMatch) -> str:
    if match.view.won:
        return "Maze cleared!" if match.agent else "You win!"
    return "Game over" if match.view.lost else "Out of time"


def result(match: PacmanMatch, rival: Rival | None, new_best: bool) -> list[str]:
    score = match.view.score
    lines = [f"Score {amount(score)} in {counted(match.time, 'move')}"]
    if new_best and not match.helped:
        lines.append("A new best score!")
    if rival and rival.final_score is not None:
        lead, name = score - rival.final_score, rival.player.title.lower()
        verdict = f"You beat {name} by {amount(lead)}" if lead > 0 else f"{amount(-lead)} behind {name}"
        lines.append(verdict if lead else f"Level with {name}")
    return lines
