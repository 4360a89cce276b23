"""Running the app with no window and no clock, for `render` and the tests."""

from pygame import Surface

from game.app import App

_MOST_ROUNDS = 8  # one job's result can start another


def settle(app: App, surface: Surface) -> None:
    """Without letting time pass, wait for the scene, its seeks and the background jobs, then draw."""
    rounds = 0
    while rounds < _MOST_ROUNDS:
        app.frame(surface, 0.0)
        staging = bool(app.lessons.player and app.lessons.player.busy and not app.dialogs)
        rounds += not staging
        busy = app.context.jobs.any_busy or app.events_waiting or staging
        app.guarded(app.context.jobs.settle)
        while (scene := app.shown_scene) and scene.playback and scene.playback.seeking:
            scene.playback.update(0.0, 0.1)
            busy = True
        if not busy:
            return
    app.frame(surface, 0.0)


def come_to_rest(app: App, surface: Surface) -> None:
    """Pause, and let colours and movements play out, as for a still picture."""
    if (scene := app.shown_scene) and scene.playback:
        scene.playback.pause()
    for _ in range(4):
        app.frame(surface, 0.5)
    settle(app, surface)
