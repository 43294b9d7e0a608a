import time

import pytest


class Player:
    """Uses a real window by taps."""

    def __init__(self, file, table=None):
        from app.window.referee_screen import TablecamApp  # isort: skip
        from kivy.base import EventLoop
        from kivy.core.window import Window

        self.loop, self.window = EventLoop, Window
        EventLoop.ensure_window()
        self.screen = TablecamApp(file, table, None).build()
        Window.add_widget(self.screen)
        self.wait()

    def wait(self):
        deadline = time.monotonic() + 60
        while self.screen.pending and time.monotonic() < deadline:
            self.loop.idle()
        for _ in range(4):
            self.loop.idle()

    def tap(self, x, y, drag=0):
        from kivy.tests.common import UnitTestTouch

        touch = UnitTestTouch(x, y)
        touch.touch_down()
        if drag:
            touch.touch_move(x + drag, y)
        touch.touch_up()
        self.wait()

    def press(self, widget):
        self.tap(*widget.to_window(*widget.center))

    @property
    def told(self):
        return [getattr(widget, "text", None) or widget.words for widget in reversed(self.screen.ids.report.children)]


@pytest.fixture
def play():
    players = []
    yield lambda *request: players.append(Player(*request)) or players[-1]
    for player in players:
        for widget in list(player.window.children):
            player.window.remove_widget(widget)
