import random
from itertools import combinations

import pytest
from msgspec.structs import replace

from tests.report.audits import entry, toy
from verify.audits.support import add_support
from verify.report.graph import HEIGHT, WIDTH, layout
from verify.report.proof import Proof


def test_each_step_is_drawn_as_it_stands():
    proof = Proof(toy()[0].report)
    graph = layout(proof, proof.papers)
    assert {(edge.user, edge.use): edge.step for edge in graph.edges} == {
        ("main", "middle"): "weakened",
        ("main", "slip"): "repaired",
        ("main", "edge"): "special",
        ("middle", "gap"): "cut",
        ("middle", "sound"): "plain",
        ("slip", "sound"): "plain",
        ("side", "empty"): "plain",
    }
    assert sorted(node.claim.id for node in graph.nodes) == sorted(claim.id for claim in proof.papers)


def below(id, uses):
    return {each for use in uses[id] for each in {use, *below(use, uses)}}


@pytest.mark.parametrize("seed", range(20))
def test_any_proof_is_laid_out_with_no_overlap(seed):
    rng, like = random.Random(seed), entry(toy()[0], "sound")
    uses = {f"c{i}": [f"c{j}" for j in range(i) if rng.random() < 0.2] for i in range(1 + seed)}
    claims = [replace(like, id=id, rests_on=[*used, "absent"]) for id, used in uses.items()]
    add_support(claims, ["standard"])
    graph = layout(Proof(replace(toy()[0].report, claims=claims)), claims)
    nodes = {node.claim.id: node for node in graph.nodes}
    drawn = {id: [edge.use for edge in graph.edges if edge.user == id] for id in nodes}
    assert nodes.keys() == uses.keys() and all(below(id, drawn) == below(id, uses) for id in uses)
    assert all(nodes[edge.user].x + WIDTH < nodes[edge.use].x for edge in graph.edges)
    assert all(0 <= n.x <= graph.width - WIDTH and 0 <= n.y <= graph.height - HEIGHT for n in graph.nodes)
    assert all(abs(a.x - b.x) > WIDTH or abs(a.y - b.y) > HEIGHT for a, b in combinations(graph.nodes, 2))
