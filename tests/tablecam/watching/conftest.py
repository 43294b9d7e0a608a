import queue
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import pytest

from tests.films.visits import stills


class Phone(ThreadingHTTPServer):
    """An MJPEG server on loopback, as a phone's camera app runs one. It wants a password."""

    PASSWORD = "hunter2"
    LOGIN = "Basic bWU6aHVudGVyMg=="

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Stream)
        self.stalled, self.hung_up, self.closing = threading.Event(), threading.Event(), threading.Event()
        self.show("pour")

    def show(self, event):
        self.jpeg = cv2.imencode(".jpg", stills()[event].pixels[..., ::-1])[1].tobytes()

    def url(self, password=PASSWORD):
        return f"http://me:{password}@127.0.0.1:{self.server_port}/video"


class _Stream(BaseHTTPRequestHandler):
    def do_GET(self):
        phone = self.server
        if self.headers["Authorization"] != phone.LOGIN:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        try:
            while not phone.closing.wait(0.06) and not phone.hung_up.is_set():
                if not phone.stalled.is_set():
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg := phone.jpeg)}\r\n\r\n"
                    self.wfile.write(head.encode() + jpeg + b"\r\n")
        except ConnectionError:
            pass

    def log_message(self, *_):
        pass


@pytest.fixture
def phone():
    with Phone() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


class Heard(queue.Queue):
    """The sights that a lookout reports."""

    def until(self, wanted, within_s=20):
        deadline_s = time.monotonic() + within_s
        while not wanted(sight := self.get(timeout=max(deadline_s - time.monotonic(), 0))):
            assert time.monotonic() < deadline_s
        return sight


@pytest.fixture
def heard():
    return Heard()
