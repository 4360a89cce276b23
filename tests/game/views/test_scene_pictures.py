"""What the scenes' pictures say, and that nothing in them is hidden or cut off."""

import numpy as np
import pygame
import pytest

from game.ui.canvas import Canvas
from game.ui.theme import DARK, LIGHT
from game.views.charts.learning import learning_chart
from game.views.drawing.numbers import NumberStyle
from game.views.drawing.scales import luminance
from game.views.graphs.diagram import Structure, edge_label, lay_out
from solvers.catalogue import load_world
from solvers.editing.board import blank_track


@pytest.fixture
def places(monkeypatch):
    """Draws a frame, and returns each piece of text with its rect."""
    written, write = [], Canvas.text

    def spy(self, text, *arguments, **options):
        written.append((text, write(self, text, *arguments, **options)))
        return written[-1][1]

    def read(driver):
        driver.settle()
        written.clear()
        driver.app.draw(driver.surface)
        return list(written)

    monkeypatch.setattr(Canvas, "text", spy)
    return read


def run_to(driver, tick):
    driver.scene.playback.go_to(tick)
    driver.wait(0.2)


def test_each_episode_is_held_against_the_optimum_of_its_own_world(drive):
    driver = drive("cliff", "learn")
    scene = driver.scene
    run_to(driver, 20_000)
    edited_in = scene.run.round
    scene.change_rule("step_reward", -2)  # twelve such moves, and the one to the goal still costs 1
    driver.settle()
    run_to(driver, 40_000)
    for present, cursor in ((-25, None), (-13, 5)):  # at the end, and rewound to before the edit
        chart = learning_chart(scene.timeline.whole_curves(), scene.curve.samples, present, DARK, cursor)
        (optimum,) = chart.references
        ((until, before),) = optimum.earlier
        assert (before, optimum.value) == (-13, -25) and until - edited_in in (0, 1)
        for line in chart.series:
            assert (np.asarray(line.y) <= np.where(np.asarray(line.x) <= until, -13, -25)).all()


@pytest.mark.parametrize(
    ("world", "layer"), [("pacman-4x4", "q"), ("pacman-4x4", "values"), ("cliff", "values")]
)
def test_the_board_writes_a_number_as_the_table_does(drive, places, monkeypatch, world, layer):
    driver, on_board, image = drive(world, "learn"), set(), NumberStyle.image
    driver.scene.board.table_chosen, driver.scene.board.layer = True, layer
    driver.app.preferences.zoom = 1.1  # which leaves the cells little room
    run_to(driver, 3000)

    def spy(self, value, ink):
        if not self.signed:
            on_board.add((value, self.text(value)))
        return image(self, value, ink)

    monkeypatch.setattr(NumberStyle, "image", spy)
    in_table = set()
    for state in range(0, 48, 4):
        driver.scene.board.table.centre_on(state)
        driver.wait(0.5, step=0.5)
        in_table |= {text for text, _ in places(driver)}
    assert len(on_board) > 5 and {text for _, text in on_board} <= in_table


@pytest.mark.parametrize("mode", ["Watch one", "A crowd"])
def test_the_start_badge_goes_where_the_start_is_put(drive, places, mode):
    driver = drive("pacman-4x4", "play")
    driver.click(mode)
    driver.click(driver.scene.view.cell_centre((2, 2)))
    (badge,) = (rect for text, rect in places(driver) if text == "S")
    assert driver.scene.view.cell_at(badge.center) == (2, 2)


def test_the_long_run_heading_stands_over_the_long_run(drive, places):
    written = places(drive("weather-chain", "plan"))
    columns = {
        heading: [
            text for text, rect in written if rect.right == dict(written)[heading].right and text[0].isdigit()
        ]
        for heading in ("now", "long run")
    }
    assert columns["now"] == ["1.000", "0.000", "0.000"]
    assert columns["long run"][-3:] == ["0.460", "0.300", "0.240"]


@pytest.mark.parametrize("last", [400 + 330j, 70 + 330j, 730 + 330j])
def test_a_loop_stays_inside_the_picture(last):
    structure, centres = Structure(load_world("weather-chain")), np.array([70 + 70j, 730 + 70j, last])
    fans = lay_out(structure, range(3), centres, 44, 9, 800 + 400j)
    points = np.concatenate([edge.path for fan in fans for edge in fan.edges if edge.to == fan.state])
    assert (
        points.real.min() > 0
        and points.imag.min() > 0
        and points.real.max() < 800
        and points.imag.max() < 400
    )


@pytest.mark.parametrize("apart", [220, 260, 330])
def test_no_label_of_a_graph_covers_an_arrowhead(apart):
    centres = 100 + 100j + apart * np.array([0, 1, 2, 0.5 + 1j, 1.5 + 1j])
    fans = lay_out(Structure(load_world("exam-week")), range(5), centres, 40, 10, 900 + 600j)
    edges = [edge for fan in fans for edge in fan.edges]
    for edge in edges:
        label = pygame.Rect(0, 0, 10 * len(" ".join(edge_label(edge)).strip()) + 8, 22)
        label.center = edge.label_at.real, edge.label_at.imag
        assert not any(label.collidepoint(each.path[-1].real, each.path[-1].imag) for each in edges)


def test_a_tip_never_only_repeats_its_button(drive):
    driver = drive()
    assert driver.app.input.named("Menu").tip == "Menu"  # an icon
    assert [each.tip for each in driver.app.input.controls if each.name == "Games of chance"] == [""]


def test_a_count_of_states_is_written_with_a_raised_power(drive, words):
    assert "× 10⁴⁵ states" in words(drive("maze-medium", "plan"))


@pytest.mark.parametrize("scene", ["edit", "play", "plan", "learn", "race", "compare", "gallery"])
@pytest.mark.parametrize("repeats", [1, 5, 30])
def test_a_remark_covers_no_text_and_no_control(drive, places, scene, repeats):
    driver = drive("track-small", scene, size=(1024, 640))
    driver.app.context.say("Remark: saved. " * repeats)
    written = places(driver)
    card = driver.app.input.named("Dismiss").rect
    assert (
        " ".join(text for text, rect in written if rect.colliderect(card)).split()
        == ["Remark:", "saved."] * repeats
    )
    assert [each.name for each in driver.app.input.controls if each.rect and each.rect.colliderect(card)] == [
        "Dismiss"
    ]


def test_a_blank_track_shows_its_cells(drive):
    driver = drive(blank_track(12, 16), "edit")
    (left, y), (right, _) = (driver.scene.view.cell_centre((5, column)) for column in (2, 12))
    row = pygame.surfarray.array3d(driver.surface)[round(left) : round(right), round(y)]
    assert (row != row[0]).any(axis=1).sum() == 10


def test_the_close_up_has_room_for_a_car_on_the_last_row(drive):
    driver = drive("track-small", "race")
    driver.click("Drive")
    close_up = driver.scene.stage._close_up
    _, y = close_up.cell_centre((len(driver.scene.world.cells) - 1, 5))
    assert y + close_up.cell_size <= driver.app.input.named("Close-up").rect.bottom


def test_light_buttons_have_an_edge_and_the_accent_is_legible(drive):
    driver = drive()
    driver.app.preferences.light = True
    driver.settle()
    edge = driver.surface.get_at(driver.app.input.named("Draw your own").rect.midtop)[:3]
    assert luminance(LIGHT.background) - luminance(edge) > 0.25
    assert (luminance(LIGHT.panel) + 0.05) / (luminance(LIGHT.accent) + 0.05) > 4.5
