import socket
import stat
from concurrent.futures import ThreadPoolExecutor, wait

import httpx
import pytest

from tests.intake.forms import FORMS
from tests.samples import ANSWERS, picture, saved, with_location


@pytest.fixture
def client(night):
    with httpx.Client(base_url=f"{night.url}api/", timeout=120, trust_env=False) as client:
        yield client


def test_every_request_needs_the_key_and_no_other_site_can_use_it(night, client):
    home = f"http://127.0.0.1:{night.port}"
    for path in ("/", "/night.js", "/api/table", "/wrong-key/", "/wrong-key/api/history"):
        assert client.get(home + path).status_code == 403
    assert client.post("blank", json={}, headers={"Origin": "http://elsewhere.example"}).status_code == 403
    assert client.post("blank", json={}, headers={"Origin": home}).status_code == 200


def test_uploads_past_the_size_or_the_rate_are_refused_early(night, client):
    with socket.create_connection(("127.0.0.1", night.port)) as connection:
        path = httpx.URL(night.url).path
        connection.sendall(f"POST {path}api/photos HTTP/1.1\r\nHost: x\r\nContent-Length: 999999999\r\n\r\n".encode())
        assert b" 413 " in connection.recv(100)
    statuses = [client.post("photos", content=b"junk").status_code for _ in range(61)]
    assert (statuses[0], statuses[-1]) == (422, 429)


def test_a_kept_photo_loses_its_location_and_a_double_tap_counts_once(client, tmp_path):
    first, second = (client.post("photos", content=with_location()).json()["maps"] for _ in range(2))
    assert first == second
    store = tmp_path / "data/games.townscan"
    assert b"SecretCamera" not in store.read_bytes()
    assert not store.stat().st_mode & stat.S_IROTH


def test_two_phones_at_once_lose_no_ruling(client):
    (found,) = client.post("photos", content=saved(picture("map-3"))).json()["maps"]
    fixes = ["C1-D1=road", "D1-D2=road", "A4-B4=road", "C4-D4=cancelled"]
    with ThreadPoolExecutor(4) as phones:
        list(phones.map(lambda fix: client.post(f"sheets/{found['sheet']}/rule", json={"fixes": [fix]}), fixes))
    assert sorted(client.get(f"sheets/{found['sheet']}").json()["rulings"]) == sorted(fixes)


def test_a_tap_on_a_stale_screen_is_not_counted(client):
    for name in "ABCD":
        version = client.post("table/join", json={"name": name}).json()["version"]
    version = client.post("table/start", json={"version": version}).json()["version"]
    assert [client.post("table/turn", json={"version": version}).status_code for _ in range(2)] == [200, 409]
    assert client.get("table").json()["rounds"][0]["turns"] == 1


@pytest.mark.parametrize(
    "body", [b"[", b"[1]", b'{"fixes": 3, "step": "x", "corners": [1], "name": 7}', b'{"step": 0}']
)
def test_nonsense_gets_a_message(client, body):
    client.post("blank", json={})
    paths = ["sheets/1/rule", "sheets/1/corners", "sheets/99/undo", "table/join", "table/fly", "squaretown/moves"]
    for path in paths + [f"squaretown/{action}" for action in ("roll", "rule", "place", "start", "obey")]:
        answer = client.post(path, content=body)
        assert answer.status_code in (400, 409), path
        assert answer.json()["message"]


def test_every_form_of_file_goes_through_the_page(client):
    for name, make in FORMS.items():
        (found,) = client.post("photos", content=make(picture("map-3"))).json()["maps"]
        assert found["score"] == 1, name


def test_twelve_phones_post_large_photos_at_once_while_the_page_answers(client):
    large = {name: saved(picture(name).resize((3000, 4000)), quality=90) for name in ANSWERS}
    names, answered = list(ANSWERS) * 4, 0
    with ThreadPoolExecutor(12) as phones:
        posts = [
            phones.submit(client.post, "photos", content=large[name] + bytes([at])) for at, name in enumerate(names)
        ]
        while len(wait(posts, 0.02).not_done) > 2:
            answered += client.get("table").is_success
    assert [post.result().json()["maps"][0]["score"] for post in posts] == [ANSWERS[name]["score"] for name in names]
    assert answered > 3
