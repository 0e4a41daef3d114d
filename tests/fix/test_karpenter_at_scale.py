"""What keeps `fix` true where Karpenter's nodes are too many to replay for each cure."""

from benchmarks.karpenter import UnderKarpenter
from tests.karpenter.builders import PROTECTED, local_volume, machine, mounting, pool, settings
from tests.support.builders import cluster_of, pod, workload
from whyscale.fix import proof as proving
from whyscale.fix.bench import AtRest
from whyscale.fix.proof import Proof
from whyscale.fix.search import Step
from whyscale.karpenter import forecast
from whyscale.kube.objects.meta import Ref
from whyscale.paper.cures import Action, Cure, Risk, patch_of
from whyscale.paper.rest import Rest
from whyscale.render.fix.wording import cure_words


def consolidating(cluster, name):
    ref, change = Ref("NodePool", "", name), {"consolidationPolicy": "WhenEmptyOrUnderutilized"}
    patch = patch_of(cluster, ref, "merge", {"spec": {"disruption": change}})
    action = Action.CONSOLIDATE_UNDERUTILIZED
    return Step((Cure(code=name, action=action, risk=Risk.MEDIUM, subject=ref, workloads=(), patches=(patch,)),), 1)


def proved(pools, *objects):
    """Each pool has four nodes, and a step that lets Karpenter consolidate them."""
    nodes = [machine(f"{name}{n}", pool=name) for name in pools for n in range(4)]
    stated = [pool(name, consolidationPolicy="WhenEmpty") for name in pools]
    cluster = cluster_of(stated, nodes, *objects, **settings())
    proof = Proof(cluster, Rest(cluster).size)
    proof.add_gains([consolidating(cluster, name) for name in pools])
    return proof


def test_a_fix_protects_the_bare_pods_that_it_would_cost():
    proof = proved("a", workload("web", ["a0", "a1"]), pod("one", "a2"), pod("two", "a3"))
    [fix] = proof.fixes
    *protections, _ = fix.step.cures
    assert [(cure.subject.name, cure.patches[0].patch) for cure in protections] == [
        (name, {"metadata": {"annotations": PROTECTED}}) for name in ("one", "two")
    ]
    assert "do-not-disrupt" in cure_words(protections[0])[0]
    assert (fix.freed.nodes, proof.size.lost) == (2, frozenset())


def test_a_step_that_destroys_data_does_not_take_later_ones_with_it():
    stores = [
        [workload(at, [at], "StatefulSet", volumes=mounting(at)), local_volume(at, at)] for at in ("a0", "a1", "a2")
    ]
    proof = proved("ab", stores, workload("web", ["a3", "b0", "b1", "b2", "b3"]))
    assert [step.cures[0].code for step in proof.destructive] == ["a"]
    assert [fix.step.cures[0].code for fix in proof.fixes] == ["b"]


def test_a_run_shares_its_saving_with_steps_that_get_no_whole_node(monkeypatch):
    monkeypatch.setattr(proving, "_PODS_REPLAYED", 0)
    monkeypatch.setattr(proving, "_FEWEST_REPLAYS", 1)
    full = [workload(at, [at], cpu="2", host_port=80) for at in ("a0", "a1", "a2", "a3", "b0", "b1")]
    proof = proved("ab", full, workload("web", ["b2", "b3"]))
    assert sorted((fix.freed.nodes, round(fix.freed.hourly_price, 3) > 0) for fix in proof.fixes)[0] == (0, True)


def test_no_cure_gets_the_credit_for_what_the_forecast_left(monkeypatch):
    monkeypatch.setattr(forecast, "_MOST_ROUNDS", 1)
    made = UnderKarpenter(50, 1)
    bench = AtRest(cluster_of(list(made.objects()), **made.config() | {"clusterAutoscaler": None}))
    assert bench.rest.weight < bench.baseline.weight
    assert bench.run([]).gain == 0
