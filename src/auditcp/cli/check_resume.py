"""`auditcp run --check-resume`."""

from auditcp.cli.config import Request
from auditcp.cli.exits import fail
from auditcp.experiments.train import Train
from auditcp.runs.build import build_experiment
from auditcp.runs.plan import plan
from auditcp.runs.resume_check import check_resume
from auditcp.settings import SettingError

STEPS = 60
EXACT = {"device": "cpu", "precision": "float32", "compile": False, "from": None}
"""Only so do two runs agree to the last bit."""


def show_check(asked: Request) -> None:
    typed = any(text.lstrip("+").startswith("steps=") for text in asked.overrides)
    config = asked.config | EXACT | ({} if typed else {"steps": STEPS, "curve_points": 2})
    experiment = build_experiment(plan(*asked._replace(config=config)).config)
    if type(experiment) is not Train:
        raise SettingError("--check-resume", "checks runs of experiment=train only")
    print(f"Training for {experiment.steps:,} steps, with and without stops.", flush=True)
    verdict = check_resume(experiment)
    stops = "stops after steps {} and {}".format(*verdict.stops)
    if verdict.resumes:
        print(f"The run resumes correctly: {stops} changed nothing.")
        return
    where = f"{', '.join(verdict.columns)} at step {verdict.step}"
    if verdict.step is not None and verdict.step <= verdict.stops[0]:
        advice = "use only the rng that a component is given, and no global or class-level state"
        fail(f"two runs of one seed differ before any stop, in {where}; {advice}")
    effect = "lost state" if verdict.step is None else f"changed {where}"
    advice = (
        f"not saved: {', '.join(verdict.lost)}; name it in `state` or, in a model, make it a buffer"
        if verdict.lost
        else "look for something that changes during a run and is not named in `state`"
    )
    fail(f"the run does not resume correctly: {stops} {effect}; {advice}")
