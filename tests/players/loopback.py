"""A server on loopback, and the players' side of it."""

import asyncio
import json
import socket
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

from vaelora_tracker.players.follower import Follower
from vaelora_tracker.players.web.server import Server


def until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


@contextmanager
def serving(path, *, key="", port=0):
    """The port of a server that runs in a thread."""
    listener = socket.create_server(("127.0.0.1", port))
    port = listener.getsockname()[1]
    follower = Follower(path)
    loop = asyncio.new_event_loop()
    task = loop.create_task(Server(follower, key).serve(listener))

    def run():
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        yield port
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join()
        loop.close()
        listener.close()
        follower.close()


def fetch(port, path="/", *, method="GET", host=None):
    """The status, the headers and the body."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path, headers={"Host": host} if host else {})
        response = connection.getresponse()
        return response.status, dict(response.headers), response.read().decode()


def post(port, body, **changed):
    """The status with which a tap is met. The headers are the page's own, unless changed."""
    own = {"Origin": f"http://127.0.0.1:{port}", "Content-Type": "application/json"}
    headers = {name: value for name, value in {**own, **changed}.items() if value}
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        data = body if isinstance(body, bytes) else json.dumps(body)
        connection.request("POST", "/play", data, headers)
        return connection.getresponse().status


def is_open(port):
    try:
        socket.create_connection(("127.0.0.1", port), timeout=60).close()
    except ConnectionError:
        return False
    return True


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Viewer:
    """A reader of the event stream. `heard` is every view's bytes so far."""

    def __init__(self, port, path="/events"):
        self._connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self._connection.request("GET", path)
        self.response = self._connection.getresponse()
        self.heard = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.response.close()
        self._connection.close()

    def next(self):
        deadline = time.monotonic() + 60
        while not (line := self.response.readline()).startswith(b"data: {"):
            assert line, "The stream ended."
            assert time.monotonic() < deadline, "No view came."
        self.heard.append(line)
        return json.loads(line.removeprefix(b"data: "))

    def seat(self):
        """The next panel that this phone is sent."""
        deadline = time.monotonic() + 60
        while (line := self.response.readline()) != b"event: seat\n":
            assert line, "The stream ended."
            assert time.monotonic() < deadline, "No panel came."
        return json.loads(self.response.readline().removeprefix(b"data: "))

    def sees(self, name):
        """The first view to come that lists them."""
        while name not in names(view := self.next()):
            pass
        return view


def names(view):
    return [who["name"] for who in view["combatants"]]
