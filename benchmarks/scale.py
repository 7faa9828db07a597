"""What runs and audits cost, from the smallest to the largest.

    python benchmarks/scale.py                all but the last part, in about 25 minutes
    python benchmarks/scale.py small cases    these parts, of: small cases large lock first audit large-audit

Costs are CPU times, in steps of the step engine on RiverSwim. Each measurement has a process of its own, so
that its peak memory is its own. The exit status is 1 if a target is missed.
"""

import json
import math
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

import verify

SIZES = 100, 300, 1000, 3000
SPARSE = {"gamma": 0.9, "epsilon": 0.1}
RELEASE = "fd36630"  # The search's cases and the default audit are set against those of this commit.
CHANCY = {
    "mormax": ["lemma-2", "failure-f", "theorem-1.repaired"],
    "rivals": ["rmax-rows", "rmax-optimism", "rmax-bound"],
}


def seconds(call):
    began = time.process_time()
    call()
    return time.process_time() - began


def sparse(n):
    return f"random:n={n},k=4,successors=3"


def warm_up():
    """This loads both methods of the leap engine, and compiles them if that is still to do."""
    verify.run("riverswim").summary()
    verify.run(sparse(200), steps=10**11, **SPARSE).summary()


# Each of these is measured in a process of its own.


def step():
    def walk(steps):
        return verify.run("riverswim", engine="step", m=10**6, steps=steps).summary()

    walk(1000)
    return {"seconds": median(seconds(lambda: walk(10**8)) for _ in range(3)) / 10**8}


def mistakes(gamma):
    def count(seed):
        return verify.run("random:n=3,k=2", "mormax", gamma=gamma, seed=seed).mistakes

    return {"seconds": median(seconds(lambda seed=seed: count(seed)) for seed in range(400))}


def whole(spec, options):
    """A run with every instrument read, as ``mormax run`` reads them."""
    warm_up()
    began = time.process_time()
    run = verify.run(spec, **options)
    run.summary()
    found = {"settled": run.settled, "updates": len(run.updates), "shelved": run.trace.shelved}
    return found | {"seconds": time.process_time() - began}


def searches():
    """The CPU time and the cases of the default search, for each probabilistic claim."""
    warm_up()
    verify.audit(only="lemma-2", search_only=True, effort=0.01)
    found = {}
    for paper, id in ((paper, id) for paper, ids in CHANCY.items() for id in ids):
        began = time.process_time()
        cases = verify.audit(paper=paper, only=id, search_only=True)[id]["cases"]
        found[id] = {"seconds": time.process_time() - began, "cases": cases}
    return {"claims": found}


def named_audit(spec):
    began = time.process_time()
    claims = verify.audit(spec, progress=True, **SPARSE).document["claims"]
    skipped = sum(claim["status"] == "skipped" for claim in claims)
    return {"seconds": time.process_time() - began, "skipped": skipped, "claims": len(claims)}


def python(*words, **env):
    """A fresh process's output, and its times and peak memory with those of its workers."""
    began = time.monotonic()
    with subprocess.Popen([sys.executable, *words], stdout=subprocess.PIPE, env=os.environ | env) as child:
        output, (_, child.returncode, used) = child.stdout.read(), os.wait4(child.pid, 0)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, words)
    megabytes = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    clock = time.monotonic() - began
    return output, {"seconds": used.ru_utime + used.ru_stime, "clock": clock, "megabytes": megabytes}


def apart(function, *args, **env):
    output, used = python(__file__, "--measure", json.dumps([function.__name__, *args]), **env)
    return used | json.loads(output)


@contextmanager
def release():
    """A folder with the release's code."""
    with TemporaryDirectory() as folder:
        code = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[1])
        subprocess.run(["tar", "xC", folder], input=code, check=True)
        yield folder


def default_audit(**env):
    """A short audit comes first, which compiles."""
    for effort in "0.02", "1":
        with TemporaryDirectory() as out:
            _, used = python("-Pm", "verify", "audit", "--jobs", "2", "--effort", effort, "--out", out, **env)
            claims = json.loads(Path(out, "audit.json").read_bytes())["claims"]
    return used | {"claims": len(claims)}


class Table:
    """Each public method prints one part."""

    def __init__(self):
        self.unit, self.has_missed = apart(step)["seconds"], False
        print(f"One step takes {self.unit * 1e9:.1f} ns.\n{'':<28}{'steps':>9}{'seconds':>10}{'peak MB':>9}")

    def small(self):
        usual, patient = (
            self._row(f"3 states, γ = {gamma}", apart(mistakes, gamma)) for gamma in (0.9, 0.999)
        )
        self._target("at most 3e5 steps", usual["seconds"] <= 3e5 * self.unit)
        self._target("about the same at both γ", patient["seconds"] <= 1.25 * usual["seconds"])

    def cases(self):
        with release() as folder:
            before = apart(searches, PYTHONPATH=folder)["claims"]
        now, gains = apart(searches), []
        for id, new in now["claims"].items():
            old = before[id]
            gains.append(new["cases"] / new["seconds"] / (old["cases"] / old["seconds"]))
            then = f"{RELEASE}: {old['cases']} in {old['seconds']:.1f} s"
            self._row(f"search, {id}", now | new, f"{new['cases']} cases; {then}; × {gains[-1]:.1f}")
        gain = geometric_mean(gains)
        self._target(f"ten times the cases in the same time. The geometric mean is × {gain:.1f}", gain >= 10)

    def large(self):
        *_, some, many = (self._settling(f"random, N = {n}", sparse(n), SPARSE) for n in SIZES)
        power = math.log(many["seconds"] / some["seconds"], SIZES[-1] / SIZES[-2])
        self._target("settled within 1 GB", many["settled"] and many["megabytes"] <= 1000)
        self._target(f"no faster than N². From N = {SIZES[-2]}, time grows as N^{power:.2f}", power <= 2)
        self._target(f"N = {SIZES[-2]} within 6e9 steps", some["seconds"] <= 6e9 * self.unit)

    def lock(self):
        short, long = (self._settling(f"lock, N = {n}", f"lock:n={n}", {}) for n in (100, 200))
        print(f"    Time grows as N^{math.log2(long['seconds'] / short['seconds']):.2f}.")

    def first(self):
        with TemporaryDirectory() as cache:
            for name in "first run", "second run":
                _, used = python("-m", "verify", "run", "riverswim", NUMBA_CACHE_DIR=cache)
                self._row(f"mormax run, {name}", used, f"{used['clock']:.1f} s by the clock")

    def audit(self):
        with release() as folder:
            before = default_audit(PYTHONPATH=folder)
        for name, used in (f"audit of {RELEASE}", before), ("mormax audit, two jobs", now := default_audit()):
            ratio = used["clock"] / before["clock"]
            self._row(
                name, used, f"{used['claims']} claims in {used['clock']:.0f} s by the clock; × {ratio:.2f}"
            )
        self._target("2 minutes by the clock", now["clock"] <= 120)

    def large_audit(self):
        result = apart(named_audit, sparse(SIZES[-1]))
        self._row(
            f"audit, N = {SIZES[-1]}", result, f"{result['skipped']} of {result['claims']} claims skipped"
        )
        self._target("none is skipped", not result["skipped"])

    def _settling(self, name, spec, options):
        result = apart(whole, spec, options)
        end = "settled" if result["settled"] else "NOT settled"
        return self._row(
            name, result, f"{result['updates']:,} updates, {result['shelved'] / 1e6:,.0f} MB shelved, {end}"
        )

    def _row(self, name, result, more=""):
        cost = f"{result['seconds'] / self.unit:9.2e}{result['seconds']:10.3g}{result['megabytes']:9.0f}"
        print(f"{name:<28}{cost}  {more}", flush=True)
        return result

    def _target(self, text, is_met):
        self.has_missed |= not is_met
        print(f"    {'met' if is_met else 'MISSED'}: {text}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        name, *args = json.loads(sys.argv[2])
        print(json.dumps(globals()[name](*args)))
    else:
        table = Table()
        for part in sys.argv[1:] or ["small", "cases", "large", "lock", "first", "audit"]:
            getattr(table, part.replace("-", "_"))()
        sys.exit(table.has_missed)
