"""What tunes approximate Q-learning. Features and weights are text, so that a lesson can hold them."""

from collections.abc import Mapping
from dataclasses import dataclass

from solvers.agents.features import FEATURE_SETS, FEATURES, read_features
from solvers.errors import InputError, check_name
from solvers.learning.settings import StepSizeSettings
from solvers.runs.settings import LARGEST_COUNT
from solvers.worlds.description import Rule, rule

WEIGHT = Rule("Weight", "How much a feature adds to Q", low=-1e6, high=1e6)


def read_weights(given: object) -> dict[str, float]:
    """From a mapping, or from text such as "danger=-500,bias=3"."""
    if isinstance(given, Mapping):
        given = ",".join(f"{name}={weight}" for name, weight in given.items())
    weights = {}
    for entry in filter(str.strip, str(given).split(",")):
        name, equals, weight = map(str.strip, entry.partition("="))
        if not equals:
            raise InputError(f"weights takes FEATURE=WEIGHT, such as danger=-2000, not {entry!r}.")
        check_name(name, FEATURES, "feature")
        weights[name] = float(WEIGHT.read(f"The weight of {name}", weight))
    return weights


class _FeatureNames(Rule):
    def read(self, name: str, value: object) -> str:
        names = read_features("default" if value is None else value)
        return next((known for known, members in FEATURE_SETS.items() if members == names), ",".join(names))


class _Weights(Rule):
    def read(self, name: str, value: object) -> str:
        return ",".join(f"{feature}={weight}" for feature, weight in read_weights(value or "").items())


@dataclass(frozen=True, eq=False, kw_only=True)
class ApproximateSettings(StepSizeSettings):
    features: str = rule("default", _FeatureNames("Features", "Names with commas between, or classic or all"))
    discount: float = rule(
        0.9,
        Rule("Its own γ", "The discount that approximate-q learns with", low=0, high=1),
    )
    weights: str = rule("", _Weights("Weights", "Some that are set by hand, such as danger=-2000,bias=50"))
    weights_at: int = rule(
        0, Rule("Weights set at", "The step at which they are set", low=0, high=LARGEST_COUNT, whole=True)
    )

    @classmethod
    def catalogue(cls) -> dict[str, Rule]:
        """With no table there is no initial Q, and no aid for the textbook's rule to do without."""
        every = super().catalogue()
        return {name: about for name, about in every.items() if name not in ("initial_q", "textbook")}
