"""Usage: python_batches.py MAP PEER

24 units take turns. In each, one moves, every fourth a blast goes off, and then a batch of rays and
one of routes are asked of the package and of a peer in C. The times are the processor's, for the
batches alone, and the two must agree on the answers.
"""

import itertools
import json
import math
import struct
import subprocess
import sys
import time

import numpy as np

import colmap

UNITS, TURNS, RAYS, ROUTES, REACH = 24, 200, 10_000, 100, 24

m = colmap.Map.load(sys.argv[1])
random = np.random.default_rng(1)
ground = np.array([place.at for place in m.range((32, 32), math.inf)], np.int32)
heights = m.heights()


def commits():
    """Those that the map has taken."""
    for turn in itertools.count():
        at, target = (str(colmap.Surface(*place)) for place in random.choice(ground, 2).tolist())
        batch = [{"kind": "place_unit", "unit": f"u{turn % UNITS}", "at": at, "relocate": True}]
        if turn % 4 == 3:
            batch.append({"kind": "apply_damage", "at": target, "radius": 2, "amount": 150})
        try:
            m.apply(batch)
        except colmap.RefusedError:
            continue
        yield {"kind": "batch", "commits": batch}


def rays():
    """Between eyes over the ground, up to REACH columns apart each way."""
    starts = random.uniform(0, m.width, (RAYS, 2))
    plan = np.stack([starts, starts + random.uniform(-REACH, REACH, (RAYS, 2))]).clip(
        0, m.width - 0.5
    )
    x, z = plan[..., 0], plan[..., 1]
    return np.stack([x, heights[z.astype(int), x.astype(int)] + 1.5, z], axis=-1)


def timed(batch, ends):
    start = time.thread_time()
    answers = batch(*ends)
    return time.thread_time() - start, answers


ours, theirs = np.zeros(2), np.zeros(2)
with subprocess.Popen(
    [sys.argv[2], sys.argv[1]], stdin=subprocess.PIPE, stdout=subprocess.PIPE
) as peer:
    for commit in itertools.islice(commits(), TURNS):
        questions = rays(), random.choice(ground, (2, ROUTES))
        peer.stdin.write(json.dumps(commit).encode() + b"\n")
        for ends in questions:
            peer.stdin.write(struct.pack("N", ends.shape[1]) + ends.tobytes())
        peer.stdin.flush()
        told = np.array([peer.stdout.readline().split() for _ in questions], float)
        ray_time, visibility = timed(m.rays, questions[0])
        route_time, routes = timed(m.routes, questions[1])
        assert np.allclose(
            told[:, 1], (visibility.sum(), routes.cost[routes.cost < math.inf].sum())
        )
        ours += ray_time, route_time
        theirs += told[:, 0]

for i, work in enumerate((f"{RAYS} rays", f"{ROUTES} routes")):
    print(
        f"{work} from numpy, in play : C",
        ours[i] / TURNS * 1e3,
        theirs[i] / TURNS * 1e3,
        "ms",
        1.2,
        sep="\t",
    )
