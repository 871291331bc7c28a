"""The processor time that the lab takes, against an earlier commit's, in one run.

    python benchmarks/ratios.py [--against COMMIT] [failures] [failover] [tasks] [reset]

Each workload runs on that commit's code and then on the checkout's, with that commit's task files.
The daemons' share is the floor: no change to our own code takes it away.
"""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "9a5dfd3"


class Meter:
    """Processor seconds by who used them. A lab is read as it closes, since its figures go with it."""

    def __init__(self):
        from orchestrator.lab.embedded.sandbox import Sandbox

        self._closed, close = Counter(), Sandbox.close

        def read_and_close(sandbox):
            before = self._labs()
            close(sandbox)
            self._closed += before - self._labs()

        Sandbox.close = read_and_close
        self.start()

    def start(self):
        self._zero = self._total()

    def read(self):
        return {who: seconds - self._zero[who] for who, seconds in self._total().items()}

    def megabytes(self):
        return sum(each.memory_full_info().pss for each in psutil.Process().children(recursive=True)) / 1e6

    def _total(self):
        return self._closed + self._labs() + Counter(caller=time.process_time())

    def _labs(self):
        found = Counter()
        # One that was stopped counts among the tools of its lab.
        for each in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                times, who = each.cpu_times(), "daemons" if "/frr/" in each.exe() else "lab"
                found += Counter({who: sum(times[:2]), "tools": sum(times[2:4])})
        return found


def mixed(size=30):
    """An OSPF ring with chords and two BGP reflectors. A fifth of the routers are branches that speak RIP."""
    from tests.lab.networks import ring

    core = size - size // 5
    links, configs = ring(core, "ospf")
    rip = ["router rip", " version 2", " no auto-summary", " network 172.20.0.0"]
    for n in range(1, core // 2 + 1, 3):
        links.append(f"R{n} Gi0/2 <-> R{n + core // 2} Gi0/2")
        for end, router in enumerate((n, n + core // 2), 1):
            configs[f"R{router}"] += f"\ninterface Gi0/2\n ip address 10.1.{n}.{end} 255.255.255.0"
    for n in range(1, core + 1):
        lines = ["interface Loopback1", f" ip address 172.16.{n}.1 255.255.255.0", "router bgp 1"]
        for peer in (each for each in range(1, core + 1) if each != n and min(each, n) <= 2):
            words = ["remote-as 1", "update-source Loopback0", *["route-reflector-client"] * (peer > 2)]
            lines += [f" neighbor 10.255.0.{peer} {each}" for each in words]
        lines.append(f" network 172.16.{n}.0 mask 255.255.255.0")
        if n % 4 == 0:
            links.append(f"R{n} Gi0/3 <-> B{n} Gi0/3")
            port = f"interface Gi0/3\n ip address 172.20.{n}.{{}} 255.255.255.0"
            configs[f"B{n}"] = "\n".join([port.format(2), *rip])
            lines += [port.format(1), *rip, " redistribute ospf 1 metric 2"]
            lines += ["router ospf 1", " redistribute rip subnets"]
        configs[f"R{n}"] += "\n" + "\n".join(lines)
    return links, configs


def settled(lab):
    if not lab.settle():
        sys.exit("the lab did not settle")


def failures(meter, _):
    """Boot 30 routers, then fail and restore sixteen links."""
    from tests.labs import boot, link

    links, configs = mixed()
    with boot(links, configs) as lab:
        settled(lab)
        for text in links[:16]:
            for up in (False, True):
                lab.set_link(link(text), up)
                settled(lab)
        return meter.read() | {"MB a router": meter.megabytes() / len(configs)}


def failover(meter, _):
    """Fail one link in a ring of 100 OSPF routers."""
    from tests.lab.networks import ring
    from tests.labs import boot, link

    links, configs = ring(100, "ospf")
    with boot(links, configs) as lab:
        settled(lab)
        meter.start()
        lab.set_link(link(links[0]), False)
        settled(lab)
        return meter.read() | {"MB a router": meter.megabytes() / len(configs)}


def tasks(meter, folder):
    """Boot each task, type its first solution, and score it."""
    from orchestrator import api

    for path in sorted(folder.glob("*/*.json")):
        with api.open_lab(api.load_task(str(path))) as lab:
            for device, lines in json.loads(path.read_text())["ground_truth_configs"][0]["configs"].items():
                lab.call("update-cfg", device=device, commands=lines)
            lab.call("submit")
            if not lab.score().solved:
                print(f"{path.stem} was not solved", file=sys.stderr)
    return meter.read()


def reset(meter, folder):
    """Reset a task of four routers, ten times."""
    from orchestrator import api

    with api.open_lab(api.load_task(str(folder / "routing/ospf-ring.json"))) as lab:
        meter.start()
        for _ in range(10):
            lab.reset()
        return meter.read()


WORKLOADS = {each.__name__: each for each in (failures, failover, tasks, reset)}


def measure(code, workload, folder):
    command = [sys.executable, __file__, "--inside", str(code), str(folder), workload]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def report(name, figures):
    """Returns the total."""
    total = sum(value for who, value in figures.items() if who != "MB a router")
    print(f"  {name:9}{total:7.1f} s:", ", ".join(f"{who} {value:.1f}" for who, value in figures.items()))
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS))
    parser.add_argument("--against", default=RELEASE, metavar="COMMIT")
    parser.add_argument("--inside", nargs=2, type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        code, folder = options.inside
        sys.path.insert(0, str(code))
        import orchestrator.api  # noqa: F401 - before the meter starts

        print(json.dumps(WORKLOADS[options.workloads[0]](Meter(), folder)))
        return
    with tempfile.TemporaryDirectory() as old:
        archive = subprocess.run(
            ["git", "archive", options.against], cwd=ROOT, check=True, capture_output=True
        )
        subprocess.run(["tar", "-x", "-C", old], input=archive.stdout, check=True)
        subprocess.run(
            [sys.executable, "-m", "compileall", "-q", old, str(ROOT / "orchestrator")], check=True
        )
        for workload in options.workloads:
            print(f"{workload}: {WORKLOADS[workload].__doc__}")
            before = report(options.against, measure(old, workload, Path(old, "tasks")))
            after = report("checkout", measure(ROOT, workload, Path(old, "tasks")))
            print(f"  {before / after:.1f} times as fast", flush=True)


if __name__ == "__main__":
    main()
