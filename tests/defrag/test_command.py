import pytest

from tests.support.builders import group, node, workload
from tests.support.command import saved, whyscale

NAMES = [f"n{i}" for i in range(4)]
CLUSTER = [[node(name) for name in NAMES], workload("web", NAMES * 2, cpu="1")]


@pytest.fixture
def files(tmp_path):
    return saved(tmp_path, CLUSTER, nodeGroups=[group()])


def test_the_document_keeps_the_contract(files):
    plan = whyscale("defrag", *files, "-o", "json").json
    assert (plan["schemaVersion"], plan["nodesNow"], plan["nodesAfter"], plan["lowerBound"]) == (1, 4, 2, 2)
    assert {move["from"] for move in plan["moves"]} == set(plan["drain"])
    assert {move["to"] for move in plan["moves"]} == set(NAMES) - set(plan["drain"])
    assert all(move["pod"].startswith("default/web-") for move in plan["moves"])


def test_the_text_gives_the_answer_and_draws_it(files):
    said = whyscale("defrag", *files)
    assert "2 of 4 nodes can be emptied with 4 evictions: 4 → 2. No plan leaves fewer than 2." in said.prose
    assert "before ▅▅▅▅\n    after  ██··" in said.out
    assert "--apply" not in said.out
    assert whyscale("defrag", *files, "--all").out.count("default/web-") == 4
    assert "0 evictions in shop" in whyscale("defrag", *files, "-n", "shop").out


@pytest.mark.parametrize("written", ["20%", "20", "0.2"])
def test_headroom_as_people_write_it(files, written):
    assert whyscale("defrag", *files, "--headroom", written, "-o", "json").json["nodesAfter"] == 3


REFUSALS = {
    "applying a file": (["--apply", "--yes"], "takes no files"),
    "undoing a file": (["--undo"], "takes no files"),
    "a mistyped pool": (["--pool", "genral"], "Did you mean general?"),
    "all of it as headroom": (["--headroom", "100%"], "below 100%"),
    "a headroom that is no number": (["--headroom", "lots"], "such as 10%"),
    "a headroom of nan": (["--headroom", "nan"], "below 100%"),
    "a headroom that could be 1% or all": (["--headroom", "1.0"], "write 1%"),
    "a yes to no question": (["--yes"], "add --apply"),
    "no effort": (["--effort", "0"], "above 0"),
    "a timeout that is no duration": (["--timeout", "soon"], "not a duration"),
}


@pytest.mark.parametrize(("arguments", "said"), REFUSALS.values(), ids=REFUSALS)
def test_refusals(files, arguments, said):
    refused = whyscale("defrag", *files, *arguments)
    assert (refused.status, refused.out) == (2, "")
    assert said in refused.err


CONFLICTS = {
    "a namespace would not narrow it": (["--apply", "-n", "shop"], "use --pool"),
    "fixes are only on paper": (["--apply", "--with-fixes"], "have not been made"),
    "a pool would not narrow an undo": (["--undo", "--pool", "general"], "give it alone"),
}


@pytest.mark.parametrize(("arguments", "said"), CONFLICTS.values(), ids=CONFLICTS)
def test_conflicts_are_refused_before_connecting(tmp_path, arguments, said):
    assert said in whyscale("defrag", "--kubeconfig", tmp_path / "absent", *arguments).err


def test_nodes_without_their_pods_are_not_taken_for_empty(tmp_path):
    refused = whyscale("defrag", *saved(tmp_path, CLUSTER[0], completeInput=False))
    assert refused.status == 2
    assert "needs every pod" in refused.err


def test_unread_budgets_are_said_beside_the_plan(tmp_path):
    plan = whyscale("defrag", *saved(tmp_path, CLUSTER, completeInput=False), "-o", "json").json
    assert {"budgets-unknown", "minimum-unknown"} <= {note["code"] for note in plan["warnings"]}


def test_names_cannot_control_the_terminal(tmp_path):
    hostile = "n\x1b[2J"
    said = whyscale("defrag", *saved(tmp_path, node(hostile), node("n1"), workload("web", ["n1"] * 2)), "--all").out
    assert "n\\x1b[2J" in said
    assert "\x1b" not in said


SCRATCH = [{"name": "logs", "emptyDir": {}}]


def test_with_fixes_plans_for_nodes_that_the_autoscaler_would_still_keep(tmp_path):
    """Every node is above the threshold, so the annotation alone would free none."""
    pinned = workload("web", NAMES * 3, cpu="800m", volumes=SCRATCH)
    files = saved(tmp_path, CLUSTER[0], pinned, nodeGroups=[group()])
    assert "--with-fixes" in whyscale("defrag", *files).out
    plan = whyscale("defrag", *files, "--with-fixes", "-o", "json").json
    assert (plan["nodesAfter"], plan["withFixes"]["moreNodes"]) == (3, 1)
    assert [(found["kind"], found["name"]) for found in plan["withFixes"]["patches"]] == [("Deployment", "web")]
    assert (
        'Deployment default/web: Let pods be evicted despite "logs"' in whyscale("defrag", *files, "--with-fixes").prose
    )


def test_the_demo_names_the_volume_and_then_the_change_that_frees_nodes():
    plain, fixed = whyscale("demo", "empty-dir", "defrag"), whyscale("demo", "empty-dir", "defrag", "--with-fixes")
    assert 'a pod would lose local storage in "shared-logs" (Deployment default/foo)' in plain.prose
    assert "skip-nodes-with-local-storage" not in plain.out
    assert "Make this change first: it frees 5 more nodes" in fixed.prose
    assert "Next: whyscale demo empty-dir defrag --with-fixes -o json" in fixed.out


@pytest.mark.parametrize(("profile", "said"), [("gke", True), ("upstream", False)])
def test_it_says_when_it_is_stricter_than_the_autoscaler(tmp_path, profile, said):
    objects = node("a"), node("b"), workload("app", ["a", "b"], volumes=[{"name": "scratch", "emptyDir": {}}])
    flags = saved(tmp_path, *objects, nodeGroups=[group()], clusterAutoscaler={"profile": profile, "version": "1.34"})
    assert ("may remove some of these itself" in whyscale("defrag", *flags).prose) is said


def test_different_volumes_are_one_cause(tmp_path):
    pinned = [workload(name, [name], volumes=[{"name": name, "emptyDir": {}}]) for name in NAMES]
    assert "4  a pod would lose local storage (" in whyscale("defrag", *saved(tmp_path, CLUSTER[0], pinned)).out


def test_with_fixes_lifts_a_host_port_floor(tmp_path):
    files = saved(tmp_path, CLUSTER[0], workload("web", NAMES, host_port=80), nodeGroups=[group()])
    said = whyscale("defrag", *files)
    assert "4  needed for pods that a host port or anti-affinity keeps apart" in said.out
    assert "--with-fixes" in said.out
    assert whyscale("defrag", *files, "--with-fixes", "-o", "json").json["withFixes"]["moreNodes"] == 3


def test_fixes_are_not_offered_for_a_lack_of_room():
    assert "--with-fixes" not in whyscale("demo", "requests-not-usage", "defrag").out


def test_long_names_fit_the_terminal():
    listing = whyscale("demo", "host-port", "defrag", "--with-fixes", "--all").out
    assert "6 evictions, in order" in listing
    assert max(map(len, listing.splitlines())) <= 80


def test_with_fixes_asks_for_no_change_that_frees_nothing(tmp_path):
    idle = workload("cache", NAMES[:1], cpu="0", volumes=SCRATCH)
    plan = whyscale("defrag", *saved(tmp_path, CLUSTER, idle, nodeGroups=[group()]), "--with-fixes", "-o", "json").json
    assert (plan["nodesAfter"], plan["withFixes"]) == (2, {"moreNodes": 0, "changes": [], "patches": []})
