"""What the settings file states, checked. Unlike a cluster's own command lines, a mistake in it is an error."""

from collections import Counter
from collections.abc import Collection

from whyscale.cluster.config import Config, Flags
from whyscale.cluster.discovery.flag_values import Flag, autoscaler_flags, hpa_flags
from whyscale.cluster.discovery.unmodelled import UNMODELLED_FLAGS
from whyscale.errors import UsageError, did_you_mean
from whyscale.kube.version import Version

_FRACTIONS = ("scale-down-utilization-threshold", "scale-down-gpu-utilization-threshold")


def stated_version(text: str | None, key: str) -> Version | None:
    try:
        return None if text is None else Version.parse(text)
    except ValueError as error:
        raise UsageError(f"Setting {key}: {error}.") from error


def stated_autoscaler_flags(flags: Flags) -> dict[str, object]:
    """The values of those that are modelled, by name."""
    known = autoscaler_flags()
    for name in map(_bare, flags):
        if name not in known and name not in UNMODELLED_FLAGS:
            hint = _closest(name, known) or _closest(name, UNMODELLED_FLAGS)
            raise UsageError(f"Cluster Autoscaler has no flag {name!r}.{hint or ' Leave it out.'}")
    values = _values(flags, known)
    for name in _FRACTIONS:
        if isinstance(value := values.get(name), float) and not 0 <= value <= 1:
            raise UsageError(f"Flag {name}: {value:g} is not a fraction from 0 to 1 (write 50% as 0.5).")
    return values


def stated_hpa_flags(flags: Flags) -> dict[str, object]:
    """The controller manager has hundreds of other flags, so only a near miss of the HPA's is an error."""
    known = hpa_flags()
    for name in map(_bare, flags):
        retired = name.endswith(("-use-rest-clients", "-upscale-delay", "-downscale-delay"))
        if name in known or retired:
            continue
        hint = _closest(name, known) or _closest(f"horizontal-pod-autoscaler-{name.removeprefix('hpa-')}", known, 0.95)
        if hint or name.startswith("horizontal-pod"):
            raise UsageError(f"The controller manager has no flag {name!r}.{hint or did_you_mean(name, known)}")
    return _values(flags, known)


def check_groups(config: Config) -> None:
    groups = config.node_groups or ()
    for name, count in Counter(group.name for group in groups).items():
        if count > 1:
            raise UsageError(f"Setting nodeGroups: {count} groups are called {name!r}; give each its own name.")
    for group in groups:
        if group.min is not None and group.max is not None and group.min > group.max:
            raise UsageError(f"Setting nodeGroups: {group.name!r} has min {group.min} above max {group.max}.")


def _bare(name: str) -> str:
    """People copy the dashes along with the name, and pflag takes underscores for hyphens."""
    return name.lstrip("-").replace("_", "-")


def _closest(name: str, known: Collection[str], cutoff: float = 0.75) -> str:
    import difflib

    return did_you_mean(name, difflib.get_close_matches(name, sorted(known), n=1, cutoff=cutoff))


def _values(flags: Flags, known: dict[str, Flag]) -> dict[str, object]:
    values = {}
    for written, value in flags.items():
        if (flag := known.get(_bare(written))) is None or value == []:
            continue
        texts = value if isinstance(value, list) else [str(value)]
        try:
            values[flag.name] = flag.parse([",".join(texts)] if flag.name == "expander" else texts)
        except ValueError as error:
            raise UsageError(f"Flag {flag.name}: {error}.") from error
    return values
