"""A W&B server on loopback. It shows what the client sends, not how W&B would draw it."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

KEY = "0123456789" * 4
USER = "someone"


@dataclass
class Run:
    fields: dict = field(default_factory=dict)
    history: list = field(default_factory=list)
    """Every row as it arrived, so that one sent twice shows twice."""
    summary: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    exit_code: int | None = None
    preempting: bool = False

    @property
    def config(self):
        return {key: entry["value"] for key, entry in json.loads(self.fields["config"]).items()}

    def curve(self, key):
        return [(row["step"], row[key]) for row in self.history if key in row]


class StandIn:
    def __init__(self):
        self.runs = {}
        """By entity, project and id."""
        self.views = {}
        self.requests = []
        self.refuse = lambda path, body: None
        """Returns an HTTP status to answer with instead, or 0 to drop the connection."""
        self._lock = threading.Lock()
        self._server = Server(("127.0.0.1", 0), Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.environment = {
            "WANDB_BASE_URL": self.url,
            "WANDB_API_KEY": KEY,
            "WANDB_ERROR_REPORTING": "false",
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def run(self, folder, project="auditcp", entity=USER):
        return self.runs.get((entity, project, folder.spec().id), Run())

    def answer(self, path, body):
        with self._lock:
            self.requests.append((path, body))
            _, kind, *where = map(unquote, path.split("/", 5))
            if kind == "graphql":
                request = json.loads(body)
                operation = re.search(r"(?:query|mutation) (\w+)", request["query"])[1]
                respond = getattr(self, f"_{operation}", self._viewer)
                return {"data": respond(request.get("variables") or {})}
            run = self.runs[tuple(where[:3])]
            if kind == "upload":
                run.files[where[3]] = body
            else:
                self._stream(run, json.loads(body))
            return {"exitcode": None, "limits": {}}

    def _stream(self, run, request):
        files = request.get("files", {})
        run.history += map(json.loads, files.get("wandb-history.jsonl", {}).get("content", []))
        for line in files.get("wandb-summary.json", {}).get("content", []):
            run.summary = json.loads(line)
        run.preempting |= bool(request.get("preempting"))
        if request.get("complete"):
            run.exit_code = request["exitcode"]

    def _viewer(self, variables):
        viewer = {"id": "1", "entity": USER, "username": USER, "flags": "{}"}
        return {"viewer": viewer | {"teams": {"edges": []}}, "serverInfo": {"features": []}}

    def _RunResumeStatus(self, variables):
        bucket = None
        if run := self.runs.get((variables["entity"], variables["project"], variables["name"])):
            bucket = {
                "name": variables["name"],
                "config": run.fields.get("config", "{}"),
                "summaryMetrics": json.dumps(run.summary),
                "historyLineCount": len(run.history),
                "historyTail": json.dumps([json.dumps(row) for row in run.history[-1:]]),
                "eventsLineCount": 0,
                "eventsTail": "[]",
                "logLineCount": 0,
                "wandbConfig": '{"t": 1}',
            }
        return {"model": {"bucket": bucket}}

    def _UpsertBucket(self, variables):
        given = {key: value for key, value in variables.items() if value is not None}
        where = given["entity"], given["project"], given["name"]
        run = self.runs.setdefault(where, Run())
        run.fields |= given
        project = {"name": where[1], "entity": {"name": where[0]}}
        bucket = {"id": where[2], "name": where[2], "project": project}
        bucket |= {"displayName": run.fields.get("displayName")}
        return {"upsertBucket": {"bucket": bucket | {"historyLineCount": len(run.history)}}}

    def _CreateRunFiles(self, variables):
        base = "/".join(variables[key] for key in ("entity", "project", "run"))
        files = [
            {"name": name, "uploadUrl": f"{self.url}/upload/{quote(f'{base}/{name}')}"}
            for name in variables["files"]
        ]
        return {"createRunFiles": {"runID": variables["run"], "uploadHeaders": [], "files": files}}

    def _UpsertView2(self, variables):
        view_id = variables.get("id") or f"view{len(self.views)}"
        self.views[view_id] = variables | {"id": view_id}
        return {"upsertView": {"view": {"id": view_id, "name": variables["name"]}}}

    def _View(self, variables):
        wanted = variables["entityName"], variables["name"], variables["viewName"]
        edges = [
            {"node": view}
            for view in self.views.values()
            if (view["entityName"], view["projectName"], view["name"]) == wanted
        ]
        return {"project": {"allViews": {"edges": edges}}}


class Server(ThreadingHTTPServer):
    request_queue_size = 256  # W&B uploads many files at once.

    def handle_error(self, *_):
        """Clients are killed in mid-request."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        stand_in = self.server.stand_in
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status = stand_in.refuse(self.path, body)
        if status == 0:
            return
        reply = json.dumps({} if status else stand_in.answer(self.path, body)).encode()
        self.send_response(status or 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_PUT = do_POST

    def log_message(self, *_):
        pass
