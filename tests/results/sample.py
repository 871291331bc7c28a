"""Made-up runs, for testing what stores and shows results."""

import random
from itertools import product

from orchestrator.results.folder import RunFolder
from orchestrator.results.model import (
    AgentInfo,
    Artefacts,
    Command,
    CommandDiff,
    Efficiency,
    Entry,
    LabInfo,
    Manifest,
    Mark,
    Reasoning,
    RefusedLine,
    Results,
    Scores,
    Suite,
    Trial,
    Verdict,
)

MANIFEST = Manifest(
    name="sample",
    version="0.1.0",
    suite=Suite(version="1.0", hash="0123456789abcdef"),
    lab=LabInfo(backend="embedded", provision="boot", clock="fast"),
    agents=(
        AgentInfo(name="playbooks", kind="ansible", runs_programs=False),
        AgentInfo(name="strong", kind="react", model="large", runs_programs=True),
        AgentInfo(name="weak", kind="single-turn", model="small", runs_programs=False),
        AgentInfo(name="nothing", kind="noop", runs_programs=False),
    ),
    metrics=("testcase", "command"),
    currency="USD",
)
ROUTE = "ip route 203.0.113.0 255.255.255.0 192.0.2.{}"
TASK = {
    "task_name": "Backup route",
    "intents": ["Edge: reach 203.0.113.0/24 through Core1.", "Fall back to Core2 when that link is down."],
    "topology": {
        "nodes": ["H1", "SW1", "Edge", "Core1", "Core2", "Far"],
        "kinds": {"H1": "host", "SW1": "switch"},
        "links": [
            "H1 GigabitEthernet0/0 <-> SW1 GigabitEthernet0/1",
            "SW1 GigabitEthernet0/2 <-> Edge GigabitEthernet0/0",
            "Edge GigabitEthernet0/1 <-> Core1 GigabitEthernet0/0",
            "Edge GigabitEthernet0/2 <-> Core2 GigabitEthernet0/0",
            "Core1 Serial0/0 <-> Far Serial0/0",
            "Core1 Serial0/1 <-> Far Serial0/1",
            "Core2:Gi0/1<->Far:Gi0/0",
        ],
    },
    "ground_truth_configs": [{"solution_id": "model-0001", "reasoning": "A floating route is the backup."}],
}


def trial(task="t", agent="a", score=1.0, **fields):
    """A scored trial, or one with the status that `score` names."""
    if isinstance(score, str):
        return Trial(task=task, agent=agent, status=score, **fields)
    fields = {"solved": score == 1, "scores": Scores(testcase=score), **fields}
    return Trial(task=task, agent=agent, status="scored", **fields)


def results(**scores):
    """Each agent's scores on the tasks t0, t1 and so on."""
    trials = [trial(f"t{n}", agent, s) for agent, row in scores.items() for n, s in enumerate(row)]
    return Results(manifest=MANIFEST, trials=tuple(trials))


def store(path, outcomes, manifest=MANIFEST):
    with RunFolder(path) as folder:
        folder.plan(manifest, [done.key for done, _ in outcomes])
        for done, artefacts in outcomes:
            folder.save(done, artefacts)
        return folder.finish()


def artefacts(hop, steps=1):
    ports = "".join(
        f"interface GigabitEthernet0/{n}\n ip address 10.0.{n}.1 255.255.255.0\n!\n" for n in range(8)
    )
    initial = {node: f"hostname {node}\n!\n{ports}end\n" for node in TASK["topology"]["nodes"]}
    changed = initial["Edge"].replace("end\n", ROUTE.format(hop) + "\nend\n")
    replies = [
        {"command": ROUTE.format(hop), "status": "success"},
        {"command": "ip rout x", "status": "error", "error": "syntax", "message": "% Invalid input detected"},
    ]
    step = (
        Entry(kind="model", at=1.2, text="I will look at the routes first.", reasoning="Is one there?"),
        Entry(
            kind="call",
            at=1.3,
            method="execute_validation",
            params={"device": "Edge", "command": "show ip route"},
            result={"output": "".join(f"C    10.0.{n}.0/24 is directly connected\n" for n in range(20))},
        ),
        Entry(
            kind="call",
            at=2.5,
            method="update-cfg",
            params={"device": "Edge", "commands": [reply["command"] for reply in replies]},
            result={"results": replies},
        ),
    )
    final = initial | {
        "Edge": changed.replace("10.0.2.1 255.255.255.0\n", "10.0.2.1 255.255.255.0\n shutdown\n")
    }
    return Artefacts(task=TASK, transcript=step * steps, initial=initial, final=final)


def outcome(number, agent, passed, repeat=0, steps=1):
    """One trial of a task with four testcases, with everything that a report can show."""
    category, solved, hop = ("routing", "security", "qos")[number % 3], passed == 4, 2 if passed == 4 else 9
    size = {"strong": 9, "weak": 1}.get(agent)
    right, used = (Command(device="Edge", text=ROUTE.format(n)) for n in (2, hop))
    shut = Command(device="Edge", parents=("interface GigabitEthernet0/2",), text="shutdown")
    cases = [
        Verdict(
            name=f"Traffic reaches site {n}",
            status="pass" if n < passed else "fail",
            expected="icmp from H1 to 203.0.113.1 is delivered",
            seen="delivered" if n < passed else "dropped at Edge",
        )
        for n in range(4)
    ]
    done = trial(
        f"{category}/task-{number}",
        agent,
        passed / 4,
        repeat=repeat,
        category=category,
        difficulty=("easy", "medium", "hard")[number // 3 % 3],
        stop_reason="submitted" if passed != 1 else "step_limit",
        scores=Scores(testcase=passed / 4, command=passed / 5, reasoning=size and 0.7),
        efficiency=Efficiency(
            seconds=3.0 * (size or 0.5),
            calls=2 * steps,
            prompt_tokens=size and size * 4000,
            cost=size and size / 100,
        ),
        testcases=cases,
        guards=[Verdict(name="Core2 stays reachable", status="fail" if size and not passed else "pass")],
        unsupported=[RefusedLine(device="Edge", text="router eigrp 1")] if passed == 1 else [],
        invalid=[RefusedLine(device="Edge", text="ip rout x", message="% Invalid input detected")]
        if size
        else [],
        commands=CommandDiff(matched=[right], extra=[shut])
        if solved
        else CommandDiff(missing=[right], extra=[used, shut]),
        reasoning=size and Reasoning(text="One static route is enough.", source="joined"),
        claimed_success=size and passed > 1,
    )
    return done, artefacts(hop, steps)


def outcomes(tasks, repeats, steps=1):
    rng = random.Random(0)
    odds = {"playbooks": [4], "strong": [4, 4, 4, 4, 3, 2], "weak": [4, 3, 2, 1, 0], "nothing": [0]}
    return [
        outcome(number, agent, rng.choice(choices), repeat, steps)
        for number in range(tasks)
        for agent, choices in odds.items()
        for repeat in range(repeats)
    ]


def troubled():
    """Three tasks on two seeds, with an outage, an error, skips, marks and limits among the trials."""
    passed = {"playbooks": [4, 4, 4], "strong": [4, 3, 4], "weak": [1, 4, 2], "nothing": [0, 0, 0]}
    changes = {
        ("weak", 1, 0): {
            "solved": False,
            "scores": Scores(testcase=1),
            "guards": [Verdict(name="Core2 stays reachable", status="fail", seen="no route at Edge")],
        },
        ("weak", 2, 1): {
            "marks": [Mark(kind="restarted", text="ospfd on Edge")],
            "stop_reason": "token_limit",
        },
        ("strong", 2, 1): {"status": "error", "scores": None, "solved": None, "reason": "HTTP 503"},
    }
    found = []
    for number, task in enumerate(("routing/vrrp-gateways", "security/edge-filter", "qos/voice")):
        for agent, seed in product(passed, (0, 1)):
            done, left = outcome(number, agent, passed[agent][number])
            fields = {**dict(done), "task": task, "seed": seed, **changes.get((agent, number, seed), {})}
            found.append((Trial(**fields), left))
        found += [(trial(task, "absent", "skipped", seed=seed, reason="no model"), None) for seed in (0, 1)]
    return found
