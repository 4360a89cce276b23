import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pygame
import pytest
from PIL import Image

import solvers
from game.cli import main
from game.export.boards import board_figure
from game.export.charts import chart_figure
from game.export.figures import scene_figures
from game.export.outlines import with_outlined_text
from game.export.paper import figure_image, figure_svg
from game.ui.canvas import Canvas
from game.ui.svg import Drawing
from game.ui.theme import LIGHT, PRINT, Theme
from game.views.charts.chart import Chart, Series
from game.views.drawing.scales import ColourScale, luminance
from game.views.drawing.tracing import outline
from game.views.frame import Agent, Frame
from solvers.catalogue import load_world, save_world
from solvers.formats.pdf import _fonts

AWKWARD = '<a&"#$\\'


def render(world, out, *options):
    return main(["render", str(world), "--out", str(out), *options])


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def solved(name):
    problem = solvers.load(name)
    answer = solvers.solve(problem)
    return Frame(world=problem.world, problem=problem, values=answer.values, policy=answer.best)


def rasterised(svg, size, fonts=None):
    """By Typst, which knows nothing of our drawing code."""
    typst = pytest.importorskip("typst")
    page = f'#set page(width: {size[0]}pt, height: {size[1]}pt, margin: 0pt)\n#image("a.svg", width: 100%, '
    files = {"main.typ": (page + 'height: 100%, fit: "stretch")').encode(), "a.svg": svg.encode()}
    png = typst.compile(files, format="png", ppi=72, font_paths=fonts or _fonts())
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), float)


def differing_share(one, other, block=4):
    """Of small blocks, so that smoothing and half a pixel's shift do not count."""
    rows, columns = (side // block for side in one.shape[:2])
    change = (one - other)[: rows * block, : columns * block].reshape(rows, block, columns, block, 3)
    return (np.abs(change.mean(axis=(1, 3))).max(axis=2) > 60).mean()


@pytest.mark.parametrize("palette", [PRINT, LIGHT], ids=["print", "light"])
@pytest.mark.parametrize("name", ["cliff", "track-small", "exam-week", "blackjack", "pacman-4x4"])
def test_the_two_back_ends_draw_the_same_picture(name, palette):
    pygame.font.init()
    frame, size = solved(name), (1200, 900)
    if name == "pacman-4x4":
        frame = replace(frame, q=np.linspace(-5, 5, len(frame.policy)))
    pixels, drawing = pygame.Surface(size, 0, 32), Drawing(size)
    pixels.fill("white")
    for surface in (pixels, drawing):
        board_figure(frame).draw(Canvas(surface, Theme(palette, 2)), surface.get_rect())
    svg = drawing.svg(drawing.get_rect(), 2)
    expected = pygame.surfarray.array3d(pixels).swapaxes(0, 1)
    assert "<image" not in svg
    assert differing_share(np.full_like(expected, 255.0, float), expected) > 0.04
    assert differing_share(rasterised(svg, size), expected) < 0.01


@pytest.mark.parametrize(
    ("world", "scene"),
    [
        ("cliff", "learn"),
        ("track-small", "race"),
        ("mountain-car", "learn"),
        ("bandit", "learn"),
        ("three-states", "plan"),
        ("gambler", "plan"),
        ("maze-small", "play"),
    ],
)
def test_no_scene_draws_past_the_vector_back_end(drive, world, scene):
    user, drawing = drive(world, scene), Drawing((1280, 720))
    user.wait(0.3)
    user.settle()
    user.app.draw(user.surface)
    before = pygame.image.tobytes(user.surface, "RGB")
    user.app.screen.draw_on(drawing, user.app.preferences.theme_for((1280, 720)))
    assert not pygame.surfarray.array3d(drawing).any()
    assert "<image" not in drawing.svg(drawing.get_rect(), 1)
    for make in scene_figures(user.app.screen).values():
        assert texts(figure_svg(make(False)))
        assert figure_svg(make(True)) != figure_svg(make(False)) or scene == "play"
    user.app.draw(user.surface)
    assert pygame.image.tobytes(user.surface, "RGB") == before


def test_a_traced_disc_has_its_radius():
    y, x = np.indices((60, 60)) + 0.5
    path = outline((20.5 - np.hypot(x - 30, y - 30)).clip(0, 1))
    points = np.array(re.findall(r"([\d.]+),([\d.]+)", path), float)
    assert path.count("M") == 1 and 12 < len(points) < 80
    assert np.hypot(*(points - 30).T) == pytest.approx(20, abs=0.15)


def test_a_board_has_its_labels_and_its_values_or_blanks(tmp_path):
    render("berkeley-book", tmp_path / "a.svg", "--figure", "--at", "2 sweeps")
    render("berkeley-book", tmp_path / "b.svg", "--figure", "--at", "2 sweeps", "--blank")
    shown, blank = (texts((tmp_path / name).read_bytes()) for name in ("a.svg", "b.svg"))
    assert "0.720" in shown
    assert sorted(blank) == sorted([*"012", *"0123", "S", "+1", "−1"])


def test_a_png_is_cropped_and_on_white():
    pixels = pygame.surfarray.array3d(figure_image(board_figure(solved("cliff"))))
    inked = (pixels != 255).any(axis=2)
    for lines in (inked.any(axis=0), inked.any(axis=1)):
        assert 0 < lines.argmax() <= 12 and 0 < lines[::-1].argmax() <= 12


def test_an_svg_needs_none_of_our_fonts():
    svg, size = figure_svg(board_figure(solved("berkeley-book"))), (660, 500)
    no_fonts = pytest.importorskip("typst").Fonts(include_system_fonts=False, include_embedded_fonts=False)
    expected = rasterised(svg, size)
    assert differing_share(rasterised(svg, size, no_fonts), expected) > 0.01
    assert differing_share(rasterised(with_outlined_text(svg), size, no_fonts), expected) < 0.002


def test_names_stay_text(tmp_path):
    world, named = load_world("three-states"), {"s0": AWKWARD, "s1": "状态", "s2": "s2"}
    moves = tuple(each._replace(state=named[each.state], next=named[each.next]) for each in world.transitions)
    world = replace(world, title="#panic()", states=tuple(named.values()), transitions=moves, positions={})
    save_world(world, tmp_path / "g.toml")
    assert render(tmp_path / "g.toml", tmp_path / "g.svg") == 0
    assert {AWKWARD, "状态"} <= set(texts((tmp_path / "g.svg").read_bytes()))
    pytest.importorskip("typst")
    assert render(tmp_path / "g.toml", tmp_path / "g.pdf") == 0
    assert b"#panic()" in (tmp_path / "g.pdf").read_bytes()


def test_a_huge_board_embeds_only_its_cells(tmp_path):
    (tmp_path / "big.txt").write_text("S" + "." * 399 + "\n" + ("." * 400 + "\n") * 8 + "." * 399 + "G\n")
    svg = figure_svg(board_figure(solved(tmp_path / "big.txt")))
    assert svg.count("<image") == 2 and len(svg) < 100_000
    assert {"0", "100", "380"} <= set(texts(svg))


def test_without_numbers_a_higher_value_is_a_darker_grey():
    scale = ColourScale.of_values([-10, -3, 0, 2, 10]).one_way()
    greys = [luminance(scale.colour(value, PRINT)) for value in (-10, -3, 0, 2, 10)]
    assert (np.diff(greys) < 0).all()


def test_curves_differ_by_more_than_colour():
    x, colours = [1, 2, 3], (PRINT.blue, PRINT.bad)
    chart = Chart(series=[Series("a", x, [1, 2, 3], colours[0]), Series("b", x, [3, 1, 2], colours[1])])
    svg, (first, second) = (
        figure_svg(chart_figure(chart)),
        ("#{:02x}{:02x}{:02x}".format(*c) for c in colours),
    )

    def times_drawn(shape, svg):
        (name,) = (
            name for name, body in re.findall(r'<g id="(\w+)">(.*?)</g>', svg) if re.search(shape, body)
        )
        return svg.count(f'href="#{name}"')

    assert times_drawn(f'<circle [^>]*"{first}"', svg) == 4  # three points and the key
    assert times_drawn(f'Z" fill="{second}"', svg) == 4
    assert times_drawn(f'<circle [^>]*"{first}"', figure_svg(chart_figure(chart, blank=True))) == 1


def test_a_learners_curve_is_a_figure_whichever_tab_is_open(tmp_path, capsys):
    options = ("--scene", "learn", "--at", "20 episodes", "--which")
    assert render("pacman-4x4", tmp_path / "a.svg", *options, "chart") == 0
    assert "optimum" in texts((tmp_path / "a.svg").read_bytes())
    assert render("pacman-4x4", tmp_path / "b.svg", *options, "pie") == 2
    assert "It has: board, chart." in capsys.readouterr().err


def test_an_experiment_is_drawn_as_shapes(tmp_path):
    assert main(["experiment", "maximization-bias", "--runs", "3", "--picture", str(tmp_path / "a.svg")]) == 0
    svg = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "Double Q-learning" in texts(svg) and "<image" not in svg


@pytest.mark.parametrize("name", ["a.svg", "a.tex", "a.pdf"])
def test_only_an_unedited_export_is_replaced_without_force(tmp_path, name):
    if name.endswith("pdf"):
        pytest.importorskip("typst")
    path = tmp_path / name
    assert render("berkeley-book", path, "--at", "1 sweep") == 0
    assert render("berkeley-book", path, "--at", "2 sweeps") == 0
    for own in (b" " + path.read_bytes(), b"my paper"):
        path.write_bytes(own)
        assert render("berkeley-book", path) == 2
        assert path.read_bytes() == own
    assert render("berkeley-book", path, "--force") == 0
    assert path.read_bytes() != own


def test_without_typst_pdf_is_refused_and_svg_works(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("solvers.formats.pdf.find_spec", lambda _: None)
    assert render("berkeley-book", tmp_path / "a.pdf") == 2
    assert "Windows on Arm" in capsys.readouterr().err
    assert render("berkeley-book", tmp_path / "a.svg") == 0


def test_the_dialog_exports_a_blank_figure(drive, tmp_path):
    user = drive("berkeley-book", "plan")
    user.press("ctrl+e")
    for control in ("Figure", "Left blank", "SVG", "Export…"):
        user.click(control)
    user.answer(tmp_path / "a")
    assert sorted(texts((tmp_path / "a.svg").read_bytes())) == sorted([*"012", *"0123", "S", "+1", "−1"])


def test_a_figure_never_shows_the_agent_between_two_cells():
    problem = solvers.load("cliff")

    def drawn(progress):
        frame = Frame(world=problem.world, problem=problem, agent=Agent(0, 1, progress))
        return pygame.image.tobytes(figure_image(board_figure(frame)), "RGB")

    assert drawn(0.4) == drawn(0) != drawn(0.6) == drawn(1)
