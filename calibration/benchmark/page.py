"""The phone page's requests, from sending to the whole answer, against a real server on this machine."""

import subprocess
from typing import Any

import httpx

from calibration.benchmark.commands import COMMAND
from calibration.benchmark.inputs import Inputs, Rows, mean_time


def _requests(client: httpx.Client, inputs: Inputs) -> Rows:
    answers: list[Any] = []

    def post(path: str, **body: Any) -> None:
        answers.append(client.post(path, **body).raise_for_status().json())

    def act(action: str, **body: object) -> None:
        post(f"squaretown/{action}", json={"step": answers[-1]["step"], **body})

    def turn_on(_: int) -> None:
        game = answers[-1]["game"]
        if game["move"]:
            act(*(["land"] if game["ends"] else ["roll"]), spot=game["ends"][0]["end"] if game["ends"] else None)
        else:
            act("end-turn" if game["may_end_turn"] else "waive", pawn=game["turn"])

    post("photos", content=inputs.chat[0].read_bytes())
    yield "page: upload", mean_time(lambda path: post("photos", content=path.read_bytes()), inputs.photos[:12], True)
    sheets = [f"sheets/{found['sheet']}" for answer in answers for found in answer["maps"] if found["text"]]
    yield "page: a correction", mean_time(lambda at: post(f"{at}/rule", json={"fixes": ["B2-C2=road"]}), sheets, True)
    for name, path in (("the flat map", "flat"), ("evidence", "evidence/B2-B3")):
        urls = [f"{sheet}/{path}" for sheet in sheets]
        yield f"page: {name}", mean_time(lambda url: client.get(url).raise_for_status(), urls, True)
    boards = [path.read_bytes() for path in inputs.boards]
    yield "page: a board's upload", mean_time(lambda data: post("squaretown/photos", content=data), boards, True)
    act("start", names=["A", "B", "C"], target=9, full=True, scatter=True)
    yield "page: a Squaretown move", mean_time(turn_on, range(30), True)


def features(inputs: Inputs) -> Rows:
    serve = [*COMMAND, "serve", "--host", "127.0.0.1", "--port", "0", "--data", str(inputs.folder / "data")]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(line.strip() for line in server.stdout or () if line.startswith("http://"))
            with httpx.Client(base_url=f"{url}api/", timeout=60, trust_env=False) as client:
                yield from _requests(client, inputs)
        finally:
            server.terminate()
