"""The findings for a terminal, each under a `file:line` that editors can follow."""

from collections import Counter

from whyscale.kube.inventory import Origin
from whyscale.render.check.document import CheckResult
from whyscale.render.screen import Screen, Style, Styled
from whyscale.render.words import count, listed

_SEVERITIES = {"error": ("error", Style.BAD), "warning": ("warning", Style.NOTE), "info": ("note", Style.DIM)}


def draw(screen: Screen, result: CheckResult) -> None:
    for finding in result.findings:
        screen.blank()
        severity = Styled(finding.severity, _SEVERITIES[finding.severity][1])
        screen.line(Styled(f"{Origin(finding.file, finding.line)}: ", Style.BOLD), severity, f": {finding.code}")
        screen.say(f"{finding.title}: {finding.message}", indent=3)
        if finding.advice:
            screen.say(finding.advice, Style.GOOD, indent=3, lead="→ ")
        if finding.risk:
            screen.say(f"risk: {finding.risk}", Style.DIM, indent=5)
    screen.blank()
    for skipped in result.skipped:
        screen.say(f"{Origin(skipped.file, skipped.line)}: {skipped.message}", Style.NOTE, lead="* ")
    screen.blank()
    numbers = Counter(finding.severity for finding in result.findings)
    found = listed([count(numbers[name], noun) for name, (noun, _) in _SEVERITIES.items() if numbers[name]])
    screen.say(f"Checked {count(result.objects, 'object')}: {found or 'nothing found'}.", Style.BOLD)
    screen.say(
        f"For Kubernetes {result.kubernetes_version} and {result.autoscaler}; choose others with --config.", Style.DIM
    )
