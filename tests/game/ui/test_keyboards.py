"""Other people's keyboards, input methods, screens and trackpads."""

import sys

import pygame
import pytest

from game.ui.devices import Wheel
from game.ui.input import key_label
from game.ui.keyboard import KEYBOARD, PLACES, US, system_layout
from game.window import Window, first_size
from solvers.worlds.racetrack import ACTIONS

ROWS = "1234567890-= qwertyuiop[] asdfghjkl;' zxcvbnm,./"
LAYOUTS = {  # as SDL reports them under X11, with _ for a dead key
    "us": ROWS,
    "russian": "1234567890-= йцукенгшщзхъ фывапролджэ ячсмитьбю.",
    "french": "1234567890)= azertyuiop_$ qsdfghjklmù wxcvbn,;:!",
    "german": "1234567890ß_ qwertzuiopü+ asdfghjklöä yxcvbnm,.-",
    "italian": "1234567890'ì qwertyuiopè+ asdfghjklòà zxcvbnm,.-",
    "vietnamese": "1234567890-₫ qwertyuiopươ asdfghjkl;' zxcvbnm,./",
    "greek": "1234567890-= ;ςερτυθιοπ[] ασδφγηξκλ_' ζχψωβνμ,./",
    "hebrew": "1234567890-= /'קראטוןםפ][ שדגכעיחלךף, זסבהנמצתץ.",
    "dvorak": "1234567890[] ',.pyfgcrl/= aoeuidhtns- ;qjkxbmwvz",
    "turkish": "1234567890*- qwertyuıopğü asdfghjklşi zxcvbnmöç.",
}
HELD = {
    "Ctrl": pygame.KMOD_LCTRL,
    "Cmd": pygame.KMOD_LGUI,
    "Shift": pygame.KMOD_LSHIFT,
    "AltGr": pygame.KMOD_RALT,
    "WindowsAltGr": pygame.KMOD_RALT | pygame.KMOD_LCTRL,
}
SCANCODES = {place: code for code, place in PLACES.items()}


@pytest.fixture(autouse=True)
def us_afterwards():
    yield
    KEYBOARD.follow(US)


def use(name):
    layout = {at: typed for at, typed in zip(ROWS, LAYOUTS[name], strict=True) if typed not in " _"}
    KEYBOARD.follow(layout)
    return layout


def stroke(layout, keys):
    """Keys such as "Ctrl s", by their places, as pygame reports them while text input is off."""
    *held, place = keys.split()
    typed = layout.get(place, "")
    return {
        "key": ord(typed) if typed else 1 << 30,
        "scancode": SCANCODES[place],
        "mod": sum(HELD[each] for each in held),
        "unicode": typed if typed.isascii() else "",
    }


def names(layout, keys):
    return KEYBOARD.names(pygame.Event(pygame.KEYDOWN, stroke(layout, keys)))


def press(driver, layout, *chords):
    for keys in chords:
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            driver.post(kind, **stroke(layout, keys))


@pytest.mark.parametrize(
    ("name", "keys", "meant"),
    [
        ("russian", "Ctrl s", "ctrl+s"),
        ("russian", "Ctrl Shift z", "ctrl+shift+z"),
        ("russian", "/", "."),
        ("russian", "Shift 7", "?"),
        ("hebrew", "q", "q"),
        ("greek", "Ctrl z", "ctrl+z"),
        ("french", "Ctrl w", "ctrl+z"),
        ("french", "6", "-"),
        ("french", "Shift 6", "6"),
        ("french", "[", None),
        ("german", "Ctrl y", "ctrl+z"),
        ("german", "AltGr 8", "["),
        ("german", "WindowsAltGr 9", "]"),
        ("german", "WindowsAltGr q", None),  # @, which must not quit
        ("german", "AltGr 7", None),
        ("german", "=", None),
        ("italian", "]", "+"),
        ("italian", "AltGr ]", "]"),
        ("vietnamese", "[", "["),
        ("vietnamese", "AltGr [", "["),
        ("dvorak", "Ctrl ;", "ctrl+s"),
        ("dvorak", "Shift [", "?"),
    ],
)
def test_what_a_key_means(name, keys, meant):
    assert next(iter(names(use(name), keys)), None) == meant


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_shortcut_has_a_key_and_its_label_leads_there(name):
    layout = use(name)
    for character in "abcdefghijklmnopqrstuvwxyz0123456789,.-=[]+?<>":
        strokes = [f"{held} {place}" for held in ("", "Shift", "AltGr") for place in ROWS.replace(" ", "")]
        found = [each.split() for each in strokes if character in names(layout, each)[:1]]
        labels = ["+".join([*held, layout.get(place, place)]).casefold() for *held, place in found]
        label = key_label(character).casefold()
        assert found and label in (character, *labels), character


def test_a_sign_that_no_key_types_is_called_by_the_key_that_it_is_on():
    use("vietnamese")
    assert key_label("[") == "Ư"
    use("german")
    assert [key_label(each) for each in ("[", "+|=", "ctrl++", "@z")] == ["AltGr+8", "+", "Ctrl++", "Y"]


def test_less_and_greater_are_on_their_european_key_or_above_the_comma_and_stop():
    KEYBOARD.follow(layout := US | {"<": "<"})
    assert [names(layout, keys)[0] for keys in ("<", "Shift <", "Shift ,", "Shift .")] == [*"<><>"]


def test_the_systems_layout_is_read(drive):
    drive()
    assert system_layout() == US


def test_the_keypad_works_without_text_input(drive):
    driver = drive("pacman-4x4", "plan")
    driver.post(pygame.KEYDOWN, key=pygame.K_KP1, scancode=pygame.KSCAN_KP1, mod=0, unicode="")
    assert driver.app.scene_name == "edit"


def test_the_french_minus_zooms_out_and_opens_no_tab(drive):
    driver, layout = drive("pacman-maze", "edit"), use("french")
    press(driver, layout, "Shift =")
    assert driver.scene.view.camera.zoomed
    press(driver, layout, "6")
    assert driver.app.scene_name == "edit" and not driver.scene.view.camera.zoomed


@pytest.mark.parametrize(("name", "hint"), [("french", "A Z E · Q S D · W X C"), ("dvorak", "' , . · A O E")])
def test_steering_keys_keep_their_places(drive, words, name, hint):
    layout, driver = use(name), drive("track-small", "race")
    driver.click("Drive")
    press(driver, layout, "w", "e")
    assert [ACTIONS[each] for each in driver.scene.driving.actions] == ["up", "up-right"]
    assert hint in words(driver)


def test_a_shortcut_whose_key_steers_moves_to_shift(drive):
    layout, driver = use("dvorak"), drive("track-small", "race")
    driver.click("Drive")
    press(driver, layout, "w", "w", "Shift w")
    assert len(driver.scene.driving.actions) == 1
    assert key_label(driver.app.input.named("Take a move back").key) == "Shift+,"


def test_a_fields_own_shortcuts_work_in_russian(drive):
    driver, layout, answers = drive(), use("russian"), []
    driver.app.context.messages.prompt("Name", "", answers.append)
    driver.settle()
    driver.type("старое")
    press(driver, layout, "Ctrl a")
    driver.type("новое")
    driver.press("return")
    assert answers == ["новое"]


def test_keys_belong_to_an_input_method_while_it_composes(drive, words):
    driver, answers = drive(), []
    driver.app.context.messages.prompt("Name", "", answers.append)
    driver.settle()
    driver.type("a")
    driver.post(pygame.TEXTEDITING, text="ni hao", start=0, length=0)
    driver.press("backspace", "escape", "return")
    assert "ni hao" in words(driver) and not answers
    driver.type("你好")
    driver.press("return")
    assert answers == ["a你好"]


def test_text_input_is_on_only_in_a_field_and_follows_its_caret(monkeypatch):
    calls = []
    for name in ("start_text_input", "stop_text_input", "set_text_input_rect"):
        monkeypatch.setattr(pygame.key, name, lambda *rect, name=name: calls.append((name, *rect)))
    window = Window((1024, 640))
    window.frame(0)
    assert {each[0] for each in calls} == {"stop_text_input"}
    window.app.context.messages.prompt("Name", "", print)
    window.frame(0)
    (started,), (_, empty) = calls[-2:]
    pygame.event.post(pygame.Event(pygame.TEXTINPUT, text="wide"))
    window.frame(0)
    assert started == "start_text_input" and calls[-1][1].left > empty.left + 20
    window.app.dialogs[-1].cancel()
    window.frame(0)
    assert calls[-1] == ("stop_text_input",)


def test_the_quit_that_follows_a_macs_cmd_w_is_ignored(drive):
    driver = drive("pacman-4x4", "edit")
    driver.post(pygame.KEYDOWN, **stroke(US, "Cmd w"))
    driver.post(pygame.QUIT)
    assert driver.app.running
    driver.post(pygame.KEYUP, **stroke(US, "Cmd w"))
    driver.post(pygame.QUIT)
    assert not driver.app.running


def test_a_mac_says_cmd_but_leaves_cmd_m_to_the_system(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert [key_label(each) for each in ("ctrl+shift+s", "ctrl+m")] == ["Cmd+Shift+S", "Ctrl+M"]
    assert [names(US, each) for each in ("Cmd s", "Cmd m", "Ctrl m")] == [["ctrl+s"], [], ["ctrl+m"]]


@pytest.mark.parametrize(
    ("desktop", "scale", "size"),
    [
        ((1920, 1080), 1, (1280, 720)),
        ((1280, 720), 1, (1280, 720)),
        ((3840, 2160), 1, (2560, 1440)),
        ((3840, 2400), 2, (2560, 1440)),
        ((1920, 1080), 1.25, (1600, 900)),
        ((1920, 1080), 2, (1632, 918)),
    ],
)
def test_the_first_window_is_scaled_as_far_as_the_desktop_allows(desktop, scale, size):
    assert first_size(desktop, scale) == size


def test_a_notch_of_the_wheel_glides_and_adds_up_to_one():
    notch = [pygame.Event(kind, button=4) for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)]
    notch.append(pygame.Event(pygame.MOUSEWHEEL, x=0, y=1, precise_y=0.1))
    wheel = Wheel()
    turns = [event.y for events in [notch, *[[]] * 20] for event in wheel.smoothed(events, 1 / 60)]
    assert sum(turns) == pytest.approx(1) and max(turns) < 0.4 and not wheel.gliding
