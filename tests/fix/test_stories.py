"""The stories, as a user runs them."""

import json

from tests.support.command import whyscale


def plan_for(story):
    return whyscale("demo", story, "fix", "-o", "json").json


def test_host_port_needs_two_changes_or_a_lower_minimum():
    plan = plan_for("host-port")
    assert [(fix["codes"], fix["nodesFreed"]) for fix in plan["fixes"]] == [(["host-port-floor", "local-storage"], 4)]
    assert len(plan["fixes"][0]["patches"]) == 1  # So that the pods restart once.
    [other] = plan["alternatives"]
    assert (other["nodesFreed"], other["patches"][0]["apiVersion"]) == (6, "autoscaling/v2")
    assert plan["forecast"] == {"nodesNow": 8, "nodesWithoutFixes": 8, "nodesAfter": 4}
    assert "These 2 changes work only together" in whyscale("demo", "host-port", "fix").prose


def test_the_requests_story_gets_a_cut_with_not_a_mebibyte_to_spare(tmp_path):
    plan = plan_for("requests-not-usage")
    [fix] = plan["fixes"]
    assert (fix["nodesFreed"], fix["riskLevel"]) == (1, "medium")  # It keeps over three times what is used.
    assert "one sample is weak evidence" in fix["risk"]
    requests = fix["patches"][0]["patch"]["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]
    requests["memory"] = f"{int(requests['memory'].removesuffix('Mi')) + 1}Mi"
    (tmp_path / "less.json").write_text(json.dumps(plan))
    report = whyscale("demo", "requests-not-usage", "what-if", "--apply", tmp_path / "less.json", "-o", "json").json
    assert report["after"]["forecast"]["nodesAfter"] == 3


def test_the_tolerance_story_gets_the_target_or_a_tolerance_that_is_said_to_flap():
    plan = plan_for("hpa-tolerance")
    [fix], [other] = plan["fixes"], plan["alternatives"]
    assert fix["patches"][0]["patch"][-1]["value"] == 64
    assert other["patches"][0]["patch"] == {"spec": {"behavior": {"scaleUp": {"tolerance": "0.01"}}}}
    assert any("back and forth" in note for note in other["notes"])


def test_a_release_without_the_tolerance_field_is_not_offered_it():
    assert plan_for("hpa-dead-band")["alternatives"] == []
