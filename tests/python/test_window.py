"""./ladder view in a real window, on a display of its own, with real clicks."""

import os
import struct
import subprocess
import sys
import time

import numpy as np
import pytest

from common.launcher.course import ROOT

WIDTH, HEIGHT, PANEL = 1100, 720, 300
PAUSE, STEP, RESTART = (50, 17), (148, 17), (244, 17)
MIDDLE = (700, 360)


class Screen:
    def __init__(self, display, folder):
        self.environment = {**os.environ, "DISPLAY": display, "LADDER_HOME": str(folder)}
        self.environment |= {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(folder / "heard")}
        self.environment.pop("WAYLAND_DISPLAY", None)
        self.folder = folder
        self.viewer = None

    def open(self, *arguments):
        command = [sys.executable, ROOT / "ladder", "view", *arguments, "--backend", "cpu"]
        self.viewer = subprocess.Popen(command, env=self.environment, cwd=self.folder)
        self.wait_for_window()

    def wait_for_window(self):
        self.wait_until(lambda: self.pixels()[:, :PANEL].any() and self.picture().any(), seconds=300)

    def pixels(self):
        """Xvfb keeps its screen in an XWD file, with the pixels at the end."""
        content = (self.folder / "Xvfb_screen0").read_bytes()
        return np.frombuffer(content[-4 * WIDTH * HEIGHT :], np.uint8).reshape(HEIGHT, WIDTH, 4)[..., 2::-1]

    def picture(self):
        return self.pixels()[:, PANEL:]

    def send(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)
        time.sleep(0.3)  # some frames, so that each event is seen apart

    def drag(self, start, end, button=1):
        for event in (("mousemove", *start), ("mousedown", button), ("mousemove", *end), ("mouseup", button)):
            self.send(*event)

    def click(self, place):
        self.drag(place, place)

    def wait_until(self, holds, seconds=20):
        deadline = time.monotonic() + seconds
        while not holds():
            assert self.viewer.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)

    def loudest(self):
        heard = (self.folder / "heard").read_bytes() if (self.folder / "heard").exists() else b""
        return max(map(abs, struct.unpack_from(f"{len(heard) // 4}f", heard)), default=0)

    def at_rest(self):
        def is_still():
            before = self.picture()
            time.sleep(0.5)
            return np.array_equal(before, self.picture())

        self.wait_until(is_still)
        return self.picture()

    def change_by(self, action):
        before = self.at_rest()
        action()
        self.wait_until(lambda: not np.array_equal(before, self.picture()))
        return self.at_rest()


@pytest.fixture
def screen(tmp_path):
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{WIDTH}x{HEIGHT}x24",
        "-fbdir",
        tmp_path,
        "-nocursor",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        made = Screen(f":{server.stdout.readline().strip()}", tmp_path)
        try:
            yield made
            made.send("key", "Escape")
            assert made.viewer.wait(20) == 0
        finally:
            if made.viewer:
                made.viewer.terminate()
            server.terminate()


@pytest.mark.parametrize("driver", ["offscreen", "dummy"])
def test_a_window_that_nobody_would_see_is_refused(ladder, driver):
    done = ladder("view", "life", "--backend", "cpu", DISPLAY="none", SDL_VIDEODRIVER=driver)
    assert done.returncode == 3 and "cannot open a window" in done.stderr


def is_lit(picture):
    return picture.max(axis=2) > 100


def test_life_is_paused_stepped_drawn_on_and_moved(screen, tmp_path):
    (tmp_path / "blinker").write_text("3o!")
    screen.open("life", "--input", "blinker", "--size", "36")
    screen.click(PAUSE)
    at_first = screen.change_by(lambda: screen.click(STEP))
    stepped = screen.change_by(lambda: screen.click(STEP))
    cell = 20 * 20
    assert is_lit(at_first).sum() == is_lit(stepped).sum() == 3 * cell
    assert (is_lit(at_first) & is_lit(stepped)).sum() == cell

    drawn = screen.change_by(lambda: screen.drag((430, 110), (510, 110)))
    assert is_lit(drawn)[100:120, 120:220].all() and is_lit(drawn).sum() == 8 * cell
    panned = screen.change_by(lambda: screen.drag(MIDDLE, (740, 380), button=3))
    assert np.array_equal(panned[20:, 40:], drawn[:-20, :-40])
    zoomed = screen.change_by(lambda: screen.send("click", 4))
    assert is_lit(zoomed).sum() == pytest.approx(1.25**2 * 8 * cell, rel=0.1)
    assert is_lit(screen.change_by(lambda: screen.click(RESTART))).sum() == 3 * cell


def test_a_struck_drum_is_heard(screen, tmp_path):
    screen.open("drum")
    screen.click(PAUSE)
    screen.click(MIDDLE)
    screen.wait_until(lambda: screen.loudest() == pytest.approx(0.9))


def test_the_flock_is_paused_by_a_key_and_turned(screen):
    screen.open("boids", "--size", "500")
    screen.send("mousemove", *MIDDLE)
    screen.send("key", "space")
    screen.change_by(lambda: screen.drag(MIDDLE, (800, 400)))


def test_a_plot_is_zoomed_and_heard(screen, tmp_path):
    (tmp_path / "steps").write_text("1\n" * 5000 + "-1\n" * 5000)
    screen.open("waveform", "--input", "steps")

    def step_at(picture):
        return is_lit(picture).sum(axis=0).argmax()

    assert step_at(screen.at_rest()) == pytest.approx(400, abs=2)
    screen.send("mousemove", PANEL + 200, 360)
    assert step_at(screen.change_by(lambda: screen.send("click", 4))) == pytest.approx(450, abs=2)
    screen.change_by(lambda: screen.click(MIDDLE))
    screen.wait_until(lambda: screen.loudest() == pytest.approx(0.9))


def test_a_shader_is_reloaded_and_outlives_an_error(screen, tmp_path):
    """The test stands in for the launcher's watcher, so that no file of the course is edited."""
    programs, news = ROOT / "build" / "cpu", tmp_path / "news"
    screen.viewer = subprocess.Popen(
        [programs / "shader_view"], env={**screen.environment, "LADDER_NEWS": str(news)}
    )
    screen.wait_for_window()
    screen.send("mousemove", *MIDDLE)
    screen.send("key", "space")
    before = screen.at_rest()
    with_error = screen.change_by(lambda: news.write_text("\nmine.cuh:1: error"))
    assert np.array_equal(with_error[40:], before[40:])
    reloaded = screen.change_by(lambda: news.write_text(f"{programs}/tests/green_module.so\n"))
    assert (reloaded == (0, 255, 0)).all()
