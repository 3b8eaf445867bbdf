import socket

import pytest
import requests

from minihadoop.core.server_address import server_url
from tests.web.serving import link_in, start_server


@pytest.fixture
def background(mh, private_home):
    def start(ports):
        (private_home / "etc").mkdir(parents=True, exist_ok=True)
        (private_home / "etc/core-site.yaml").write_text(f"minihadoop.web.ports: '{ports}'")
        return link_in(mh("serve --background").stdout)

    yield start
    mh("serve --stop")


def test_background_is_idempotent_and_stop_ends_it(mh, background, private_home):
    url, token = background("0,0")
    assert server_url() == url
    assert requests.get(f"{url}/?token={token}").ok
    assert (private_home / "server/token").stat().st_mode & 0o777 == 0o600
    assert link_in(mh("serve --background").stdout) == link_in(mh("serve").stdout) == (url, token)
    assert "serve --stop" in mh("serve --no-token", code=1).stderr
    assert mh("serve --stop").stdout == "Stopped the server.\n"
    assert server_url() is None
    with pytest.raises(requests.ConnectionError):
        requests.get(url)
    assert mh("serve --stop").stdout == "No server is running.\n"


def test_a_taken_port_is_left_for_a_free_one_unless_it_was_asked_for(mh, background):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} on localhost is in use" in mh(f"serve --background --port {port}", code=1).stderr
        url, token = background(port)
    assert not url.endswith(f":{port}")
    assert requests.get(f"{url}/?token={token}").ok


def test_a_killed_server_is_not_taken_for_a_running_one(mh, server):
    server.process.kill()
    server.process.wait()
    assert server_url() is None
    assert start_server(mh).token == server.token


def test_unsafe_or_unusable_options_are_refused(mh):
    assert "loopback only" in mh("serve --host 0.0.0.0 --port 0 --no-token", code=255).stderr
    assert "none.pem" in mh("serve --port 0 --tls-cert none.pem", code=1).stderr
    assert server_url() is None
