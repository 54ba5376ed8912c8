ROOT = "/api/v1/clubs/crag"


class Table:
    """A client that keeps the latest state, as a program would."""

    def __init__(self, api, mode="table", seats=("Ada", "Ben"), variant="standard"):
        self.api = api
        body = {"players": seats, "mode": mode, "variant": variant}
        self.state = api.post(f"{ROOT}/live/", body).json()
        self.url = f"{ROOT}/live/{self.state['id']}/"
        self.page = f"/c/crag/live/{self.state['id']}/"

    def attempt(self, type, **fields):
        event = {"type": type, "version": self.state["version"], **fields}
        return self.api.post(f"{self.url}events/", event)

    def send(self, type, **fields):
        reply = self.attempt(type, **fields)
        assert reply.status_code == 200, reply.text
        self.state = reply.json()
        return self.state
