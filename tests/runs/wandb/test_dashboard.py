import json

from tests.commands import auditcp


def test_the_dashboard_is_one_view_grouped_by_configuration(server):
    for _ in range(2):
        done = auditcp("dashboard", "--project", "my project")
        assert (done.returncode, done.stderr) == (0, "")
        assert done.stdout.startswith(f"{server.url}/someone/my")

    (view,) = server.views.values()
    assert (view["entityName"], view["projectName"]) == ("someone", "my project")
    layout = json.loads(view["spec"])["section"]
    assert layout["runSets"][0]["grouping"] == [{"section": "run", "name": "group"}]
    panels = [panel for part in layout["panelBankConfig"]["sections"] for panel in part["panels"]]
    curves = [panel["config"] for panel in panels if panel["viewType"] == "Run History Line Plot"]
    assert {curve["xAxis"] for curve in curves} == {"step"}
    assert ["monitor/loss"] in [curve["metrics"] for curve in curves]


def test_a_server_that_refuses_gives_one_line(server):
    server.refuse = lambda path, body: 403 if b"upsertView" in body else None
    done = auditcp("dashboard")
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
