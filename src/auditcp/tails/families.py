"""The named distributions, as in `power_law:exponent=3.5,minimum=0.01`."""

import inspect
import math
from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np

from auditcp.settings import SettingError, number, one_of
from auditcp.tails.laws import Law
from auditcp.tails.pieces import Floats
from auditcp.tails.worst_case import MAX_EPSILON, WorstCase

Built = TypeVar("Built")

LARGEST = 1e12
_LOG_ROOT_TAU = math.log(math.tau) / 2


def uniform(low: float = 0.0, high: float = 1.0) -> Law:
    width = _positive("high − low", _real("high", high) - _real("low", low))
    level = -math.log(width)
    return Law("uniform", lambda x: np.full_like(x, level), (-width, 0), -width / 2, width, high)


def exponential(rate: float = 1.0) -> Law:
    return _exponential("exponential", rate, (0, math.inf))


def negative_exponential(rate: float = 1.0) -> Law:
    return _exponential("negative_exponential", rate, (-math.inf, 0))


def normal(mean: float = 0.0, sigma: float = 1.0) -> Law:
    def log_density(x: Floats) -> Floats:
        return -((x / sigma) ** 2) / 2 - math.log(sigma) - _LOG_ROOT_TAU

    spread, offset = _positive("sigma", sigma), _real("mean", mean)
    return Law("normal", log_density, (-math.inf, math.inf), 0.0, spread, offset)


def power_law(exponent: float, minimum: float = 1.0) -> Law:
    """The density falls as x^−exponent, so SciPy's Pareto shape is `exponent` − 1."""
    if exponent <= 3:
        problem = "the variance is infinite and there is no correlation; it must be above 3"
        raise SettingError("exponent", f"at {exponent:g} {problem}")
    number("exponent", exponent, 3.001, 1000)
    median = _positive("minimum", minimum) * 2 ** (1 / (exponent - 1))

    def log_density(x: Floats) -> Floats:
        return math.log((exponent - 1) / minimum) - exponent * np.log(x / minimum)

    return Law("power_law", log_density, (minimum, math.inf), median, median - minimum)


def lognormal(mu: float = 0.0, sigma: float = 1.0) -> Law:
    median = math.exp(number("mu", mu, -27, 27))
    number("sigma", sigma, 1e-6, 5)

    def log_density(x: Floats) -> Floats:
        return -((np.log(x / median) / sigma) ** 2) / 2 - np.log(x * sigma) - _LOG_ROOT_TAU

    return Law("lognormal", log_density, (0, math.inf), median, median * sigma)


def worst_case(epsilon: float) -> WorstCase:
    return WorstCase(number("epsilon", epsilon, 1 / LARGEST, MAX_EPSILON))


GOALS: dict[str, Callable[..., Law]] = {
    family.__name__: family
    for family in (uniform, exponential, negative_exponential, normal, power_law, lognormal)
}
DISCREPANCIES: dict[str, Callable[..., Law | WorstCase]] = {**GOALS, "worst_case": worst_case}


def parse_goal(text: str) -> Law:
    family, given = _parse("goal", text, GOALS)
    return _build("goal", GOALS[family], given)


def parse_discrepancy(text: str, deviation: float | None = None) -> Law | WorstCase:
    """With a standard `deviation`, the text leaves out the parameter that sets the scale."""
    family, given = _parse("discrepancy", text, DISCREPANCIES)
    if deviation is not None:
        if "exponent" in given:
            _build("discrepancy", power_law, {"exponent": given["exponent"]})
        parameter, value = _scale(family, given, deviation)
        if parameter in given:
            raise SettingError("discrepancy", f"give {parameter} or a noise ratio, not both")
        given[parameter] = value
    return _build("discrepancy", DISCREPANCIES[family], given)


def _scale(family: str, given: dict[str, float], deviation: float) -> tuple[str, float]:
    match family:
        case "uniform":
            return "high", given.get("low", 0) + math.sqrt(12) * deviation
        case "exponential" | "negative_exponential":
            return "rate", 1 / deviation
        case "power_law":
            b = given["exponent"]
            return "minimum", (b - 2) * math.sqrt((b - 3) / (b - 1)) * deviation
        case "lognormal":
            ratio = (deviation / math.exp(number("mu", given.get("mu", 0), -27, 27))) ** 2
            return "sigma", math.sqrt(math.log1p(2 * ratio / (1 + math.sqrt(1 + 4 * ratio))))
        case _:
            return "sigma" if family == "normal" else "epsilon", deviation


def _parse(role: str, text: str, families: Mapping[str, Callable]) -> tuple[str, dict[str, float]]:
    family, _, listed = text.lower().replace(" ", "").partition(":")
    family = one_of(role, family.replace("-", "_"), families)
    known = inspect.signature(families[family]).parameters
    given: dict[str, float] = {}
    for item in filter(None, listed.split(",")):
        name, _, value = item.partition("=")
        if name not in known or name in given:
            form = ",".join(f"{name}=NUMBER" for name in known)
            raise SettingError(role, f"cannot use {item!r}; write {family}:{form}")
        try:
            given[name] = float(value)
        except ValueError:
            raise SettingError(role, f"{name} must be a number, not {value!r}") from None
    if family == "power_law" and "exponent" not in given:
        raise SettingError(role, "needs an exponent, as in power_law:exponent=3.5")
    return family, given


def _build(role: str, family: Callable[..., Built], given: dict[str, float]) -> Built:
    if family is worst_case and not given:
        raise SettingError(role, "needs a noise ratio or an epsilon, as in worst_case:epsilon=0.1")
    try:
        return family(**given)
    except SettingError as error:
        raise SettingError(role, str(error)) from None


def _exponential(name: str, rate: float, support: tuple[float, float]) -> Law:
    median = math.copysign(math.log(2) / _positive("rate", rate), sum(support))
    return Law(name, lambda x: math.log(rate) - rate * abs(x), support, median, 1 / rate)


def _positive(name: str, value: float) -> float:
    return number(name, value, 1 / LARGEST, LARGEST)


def _real(name: str, value: float) -> float:
    return number(name, value, -LARGEST, LARGEST)
