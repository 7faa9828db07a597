"""What the smallest runs and the largest cost, at the paper's m.

    python benchmarks/scale.py        about 11 minutes; --no-audit leaves out the audit, which takes 8

Costs are CPU times, in steps of the step engine on RiverSwim. Each measurement has a process of its own, so
that its peak memory is its own. Each target is marked as met or missed.
"""

import json
import math
import os
import resource
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

import verify

SIZES = 100, 200, 400, 700, 1000
SPARSE = {"gamma": 0.9, "epsilon": 0.1}


def seconds(call):
    began = time.process_time()
    call()
    return time.process_time() - began


def step():
    def walk(steps):
        return verify.run("riverswim", engine="step", m=10**6, steps=steps).summary()

    walk(1000)
    return {"seconds": median(seconds(lambda: walk(10**8)) for _ in range(3)) / 10**8}


def small(gamma):
    def mistakes(seed):
        return verify.run("random:n=3,k=2", "mormax", gamma=gamma, seed=seed).mistakes

    return {"seconds": median(seconds(lambda seed=seed: mistakes(seed)) for seed in range(200))}


def whole(spec, options):
    """A run with every instrument read, as ``mormax run`` reads them."""
    verify.run("random:n=200,k=4,successors=3", steps=10**11, **SPARSE).summary()  # This loads the engine.
    began = time.process_time()
    run = verify.run(spec, **options)
    run.summary()
    return {"seconds": time.process_time() - began, "settled": run.settled, "updates": len(run.updates)}


def audit(spec):
    began = time.process_time()
    claims = verify.audit(spec, progress=True).document["claims"]
    skipped = sum(claim["status"] == "skipped" for claim in claims)
    return {"seconds": time.process_time() - began, "skipped": skipped, "claims": len(claims)}


def apart(function, *args):
    command = [sys.executable, __file__, "--measure", json.dumps([function.__name__, *args])]
    return json.loads(subprocess.check_output(command))


def first_run():
    """The seconds by the clock of ``mormax run riverswim`` with nothing compiled, and then again."""
    with TemporaryDirectory() as cache:
        for _ in range(2):
            began, command = time.monotonic(), [sys.executable, "-m", "verify", "run", "riverswim"]
            subprocess.run(
                command, env=os.environ | {"NUMBA_CACHE_DIR": cache}, capture_output=True, check=True
            )
            yield time.monotonic() - began


def main():
    unit = apart(step)["seconds"]
    apart(whole, "riverswim", {})  # This compiles the engine, if that is still to do.
    print(f"One step takes {unit * 1e9:.1f} ns.\n{'':<28}{'steps':>9}{'seconds':>10}{'peak MB':>9}")

    def row(name, result, more=""):
        cost = f"{result['seconds'] / unit:9.2e}{result['seconds']:10.3g}{result['megabytes']:9.0f}"
        print(f"{name:<28}{cost}  {more}", flush=True)
        return result

    def settling(name, spec, options):
        result = apart(whole, spec, options)
        return row(
            name, result, f"{result['updates']:,} updates, {'' if result['settled'] else 'NOT '}settled"
        )

    def target(text, is_met):
        print(f"    {'met' if is_met else 'MISSED'}: {text}")

    def power(results, key, growth):
        return math.log(results[-1][key] / results[0][key], growth)

    usual, patient = (row(f"3 states, γ = {gamma}", apart(small, gamma)) for gamma in (0.9, 0.999))
    target("at most 2e5 steps", usual["seconds"] <= 2e5 * unit)
    target("about the same at both γ", patient["seconds"] <= 1.25 * usual["seconds"])

    runs = [settling(f"random, N = {n}", f"random:n={n},k=4,successors=3", SPARSE) for n in SIZES]
    time_, memory = (power(runs[2:], key, SIZES[-1] / SIZES[2]) for key in ("seconds", "megabytes"))
    print(f"    From N = {SIZES[2]}, time grows as N^{time_:.2f} and peak memory as N^{memory:.2f}.")
    target("settled within 1 GB", runs[-1]["settled"] and runs[-1]["megabytes"] <= 1000)
    target("at most 6e9 steps", runs[-1]["seconds"] <= 6e9 * unit)

    locks = [settling(f"lock, N = {n}", f"lock:n={n}", {}) for n in (100, 200)]
    time_, updates = (power(locks, key, 2) for key in ("seconds", "updates"))
    target(f"no faster than N². Time grows as N^{time_:.2f}, and updates as N^{updates:.2f}", time_ <= 2)

    first, second = first_run()
    print(f"The first run compiles for {first - second:.1f} s, or {(first - second) / unit:.2g} steps.")
    target("at most 1e9 steps", first - second <= 1e9 * unit)

    if "--no-audit" not in sys.argv:
        result = apart(audit, "random:n=5000,k=4,successors=3")
        row("audit, N = 5000", result, f"{result['skipped']} of {result['claims']} claims skipped")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        name, *args = json.loads(sys.argv[2])
        result = globals()[name](*args)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(json.dumps(result | {"megabytes": peak / 1e6}))
    else:
        main()
