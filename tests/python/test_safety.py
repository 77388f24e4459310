"""No use of the typed layer leaves a dangling pointer. `make python` poisons freed memory."""

import contextlib
import copy
import gc
import inspect
import itertools
import math
import pickle
import sys
import threading
from concurrent import futures
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import colmap
from colmap import InvalidError, Map, Surface

BLAST = {"kind": "apply_damage", "at": (11, 5), "radius": 2, "amount": 80, "element": "blast"}
PATIENCE = 120  # seconds; turns a hang into a failure

# A sound call of each public method.
CALLS = {
    "apply": [BLAST],
    "area": ["guard", 2],
    "awareness": ["scout"],
    "check": [],
    "clone": [],
    "column": [1, 1],
    "crop": [(0, 0, 2, 2)],
    "dump": [],
    "field": ["scout", 3],
    "heights": [],
    "judge": ["scout", (4, 5), 6],
    "known_to": ["red"],
    "last_seen": ["red"],
    "locate": ["scout"],
    "look": ["scout", "guard"],
    "material": ["brick"],
    "mesh": [0, 0],
    "mesh_chunks": [],
    "mesh_door": ["door"],
    "pieces": [],
    "propose": ["scout", (4, 5), 6],
    "range": ["scout", 3],
    "rays": [(1, 2, 1), (5, 2, 5)],
    "redo": [],
    "render": [],
    "route": ["scout", (4, 5)],
    "routes": [(1, 1), (4, 5)],
    "save": ["saved.cmap"],
    "seen": ["red"],
    "shot": ["scout", "guard"],
    "stamp": [colmap.EXAMPLES / "street/car.yaml"],
    "threats": ["scout", [colmap.Reach(Surface(1, 1), Surface(1, 1), 0, True)]],
    "to_bytes": [],
    "undo": [],
    "view": [],
}


def test_every_use_after_close_is_an_error(arena):
    members = {name: it for name, it in vars(Map).items() if not name.startswith("_")}
    assert {name for name, it in members.items() if inspect.isfunction(it)} == {*CALLS, "close"}
    with arena:
        arena.look("scout", "guard")
    arena.close()
    for name, member in members.items():
        if name in CALLS or isinstance(member, property):
            with pytest.raises(InvalidError, match="closed"):
                getattr(arena, name)(*CALLS[name])
    assert "closed" in repr(arena)


def test_answers_outlast_the_map(arena):
    names = [
        name
        for name in CALLS
        if name not in ("apply", "clone", "crop", "known_to", "mesh_door", "redo", "undo", "stamp")
    ]
    answers = [getattr(arena, name)(*CALLS[name]) for name in names] + [arena.units]
    before = pickle.dumps(answers)
    arena.apply(BLAST)
    arena.close()
    assert pickle.dumps(answers) == before


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_a_copy_is_a_separate_map(arena, duplicate):
    other, before = duplicate(arena), arena.hash
    arena.apply(BLAST)
    arena.close()
    assert (other.hash, other.units["guard"].hp) == (before, 100)


def test_a_finaliser_may_use_a_map_in_its_own_cycle(arena):
    outcomes = []

    class Owner:
        def __del__(self):
            try:
                outcomes.append(self.map.look("scout", "guard").distance)
            except InvalidError as failure:
                outcomes.append(str(failure))

    for map_first in True, False:
        m = arena.clone() if map_first else None
        owner = Owner()
        owner.map, owner.itself = m or arena.clone(), owner
        owner.map.look("scout", "guard")
        del owner, m
        gc.collect()
    assert len(outcomes) == 2 and set(outcomes) <= {11, "the map is closed"}


def looped():
    loop = {"kind": "batch"}
    loop["commits"] = [loop, loop]
    return loop


ODD = [
    *(None, True, -1, 2**31 - 1, -(2**31), 2**64, 10**400, math.nan, math.inf, -1e300),
    *("", "a\0b", "\ud800", "x" * 5000, b"scout", object(), (), {}, {1: 2}, looped()),
    *((1,), (2**31 - 1,) * 2, (2**40, 0), (math.nan,) * 3, (2**31 - 1,) * 4, ["a\0"], [None]),
    *(Surface(0, 0, 2**31 - 1), Surface(1, 1, 2**30), Surface(0, 0, -(2**31)), Surface("a", 0)),
    *(
        np.zeros((2, 2, 2)),
        np.array(["a", "b", "c"]),
        np.ones(3, complex),
        np.full((1, 3), 2**31 - 1),
    ),
    [colmap.Reach(Surface(2**31 - 1, -5, 300), Surface(0, 0), math.nan, True)],
    colmap.Route(
        colmap.Reason.VALID,
        math.nan,
        0,
        (colmap.Waypoint(Surface(-9, 2**31 - 1, 999), math.inf, 0, 0, None, False, 200),) * 2,
    ),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [*CALLS, "generate", "load", "from_bytes"])
def test_any_argument_gives_an_answer_or_an_exception(arena, name):
    signature = inspect.signature(getattr(arena, name))
    sound = signature.bind_partial(*CALLS.get(name, [])).arguments
    sound |= {"width": 16} if name == "render" else {}
    before = arena.hash
    for parameter, value in itertools.product(signature.parameters, ODD):
        with arena.clone() as m:
            try:
                getattr(m, name)(**sound | {parameter: value})
            except (
                colmap.Error,
                TypeError,
                ValueError,
                OverflowError,
                OSError,
                KeyError,
                AttributeError,
            ):
                assert m.hash == before, (parameter, value)


@pytest.mark.parametrize(
    ("commit", "kind", "words"),
    [
        (looped(), InvalidError, "commits contains itself"),
        ("{kind: wait}\0{", InvalidError, "holds a NUL"),
        ({"kind": "remove_token", "token": "scout\0x"}, InvalidError, "holds a NUL"),
        ({"kind": "wait", "ticks\0x": 1}, InvalidError, "holds a NUL"),
        ({"kind": "remove_token", "token": "\ud800"}, InvalidError, "lone surrogate"),
        ({"kind": "wait", "ticks": 2**53 + 1}, InvalidError, "ticks: .* rounded"),
        ({"kind": "wait", "ticks": math.nan}, InvalidError, "ticks: must be a finite"),
        ({"kind": "wait", "ticks": {1}}, TypeError, "ticks: .* set"),
    ],
)
def test_what_c_cannot_hold_is_not_cut_short(arena, commit, kind, words):
    with pytest.raises(kind, match=words):
        arena.apply(commit)


def test_numbers_are_not_cut_short(arena):
    with pytest.raises(InvalidError, match="32 bits"):
        arena.routes((0, 0), (2**32 + 1, 0))
    with pytest.raises(TypeError, match="whole numbers"):
        arena.routes((0, 0), (1.5, 0))
    with pytest.raises(InvalidError, match=r"shape \(6,\)"):
        arena.rays(np.zeros(6), np.zeros(6))
    with pytest.raises(InvalidError, match=r"^seed: "):
        Map.generate(seed=2**32)
    with pytest.raises(InvalidError, match="x, z, width, height"):
        arena.crop((1, 1, 1))


@pytest.fixture
def _no_collections():
    """Keeps other maps' finalisers out of a traced call."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("_no_collections")
@pytest.mark.parametrize("name", ["apply", "route", "look", "close"])
def test_an_interrupt_anywhere_is_raised_and_leaves_the_map_usable(arena, name):
    """Python looks for signals on entering a function and after a call, callbacks' included."""
    blasted = arena.clone()
    blasted.apply(BLAST)
    with ThreadPoolExecutor(1) as elsewhere:
        for moment in itertools.count():
            m, events, raised = arena.clone(), itertools.count(), []

            def interrupt(frame, event, _function, events=events, moment=moment, raised=raised):
                if event in ("call", "c_return") and next(events) == moment:
                    raised.append(frame.f_code.co_name)
                    raise KeyboardInterrupt

            try:
                sys.setprofile(interrupt)
                getattr(m, name)(*CALLS.get(name, []))
                sys.setprofile(None)
                assert not raised
            except KeyboardInterrupt:
                pass
            if not raised:
                break
            with contextlib.suppress(InvalidError if name == "close" else ()):
                assert m.hash in (arena.hash, blasted.hash)
                elsewhere.submit(m.apply, {"kind": "wait"}).result(PATIENCE)
    assert moment > 5


def test_a_call_cannot_change_the_map_under_another(arena):
    class Meddler:
        def __init__(self, action):
            self.action = action

        def __array__(self, *_arguments, **_keywords):
            self.action()
            return np.array([1.0, 2, 1])

    for change in arena.close, arena.undo:
        with pytest.raises(RuntimeError, match="cannot change"):
            arena.rays(Meddler(change), (2, 2, 2))
    assert arena.rays(Meddler(lambda: arena.look("scout", "guard")), (2, 2, 2)) == 1


class Stall:
    """An array that keeps its batch, which has the map's lock, waiting."""

    def __init__(self, m):
        self.map, self.begun, self.go = m, threading.Event(), threading.Event()

    def __array__(self, *_arguments, **_keywords):
        self.hash = self.map.hash
        self.begun.set()
        assert self.go.wait(PATIENCE)
        return np.array([1.0, 2, 5])


@pytest.mark.parametrize("change", [lambda m: m.apply(BLAST), Map.close])
def test_batches_overlap_and_a_change_waits_for_them(arena, change):
    stalls = Stall(arena), Stall(arena)
    with ThreadPoolExecutor(3) as pool:
        batches = [pool.submit(arena.rays, stall, (20, 2, 5)) for stall in stalls]
        assert all(stall.begun.wait(PATIENCE) for stall in stalls)
        changing = pool.submit(change, arena)
        for stall, batch in zip(stalls, batches, strict=True):
            assert not futures.wait([changing], 0.05).done
            stall.go.set()
            assert batch.result() == 0  # the wall still stands
        changing.result()


@pytest.mark.usefixtures("_no_collections")
def test_a_batch_begun_at_any_moment_of_a_commit_sees_one_map(arena):
    """At each line of the writer's lock in turn, another thread begins a batch, and dawdles."""

    def trace(frame, _event, _argument):
        if frame.f_code.co_name == "write" and next(lines) == moment:
            batches.append(elsewhere.submit(m.rays, stall, (20, 2, 5)))
            stall.begun.wait(0.05)
            threading.Timer(0.05, stall.go.set).start()
        return trace

    with ThreadPoolExecutor(1) as elsewhere:
        for moment in itertools.count():
            m, lines, batches = arena.clone(), itertools.count(), []
            stall = Stall(m)
            elsewhere.submit(m.heights).result()
            sys.settrace(trace)
            m.apply(BLAST)
            sys.settrace(None)
            if not batches:
                break
            assert batches[0].result() == (0 if stall.hash == arena.hash else 1), moment
    assert moment > 10


def test_queries_see_whole_commits(arena):
    """The blast takes the wall away, and undo puts it back."""
    eyes = np.tile((1.0, 2, 5), (2000, 1))
    ends = np.tile((11, 5), (50, 1)), (12, 5)
    finished = threading.Event()

    def ask():
        while not finished.is_set():
            assert (
                len(set(arena.rays(eyes, (20, 2, 5)))) == len(set(arena.routes(*ends).reason)) == 1
            )
            assert arena.units["guard"].hp in (100, 20)
            assert arena.clone().look("scout", "guard").distance > 0

    with ThreadPoolExecutor(3) as pool:
        askers = [pool.submit(ask) for _ in range(3)]
        try:
            for _ in range(100):
                arena.apply(BLAST)
                arena.undo()
        finally:
            finished.set()
        for asker in askers:
            asker.result()


@pytest.mark.parametrize("batch", ["rays", "routes"])
def test_python_runs_during_a_batch(arena, batch):
    """Another thread switches all the goals at once, holding the interpreter's lock as it does.

    So one call of C gives mixed answers only if it lets go of that lock.
    """
    ends = {
        "rays": ([(1.0, 2, 5)] * 100_000, (20, 2, 5), (5, 2, 5), np.float64),
        "routes": ([(1, 5, 0)] * 1000, (40, 5, 0), (40, 9, 0), np.int32),
    }
    starts, *choices, dtype = ends[batch]
    starts = np.array(starts, dtype)
    choices = [np.full_like(starts, choice).tobytes() for choice in choices]
    goals = bytearray(choices[0])
    finished = threading.Event()

    def switch():
        for choice in itertools.cycle(choices):
            if finished.is_set():
                return
            memoryview(goals)[:] = choice

    def is_mixed():
        found = getattr(arena, batch)(starts, np.frombuffer(goals, dtype).reshape(-1, 3))
        return len(np.unique(found if batch == "rays" else found.cost)) > 1

    with ThreadPoolExecutor(1) as pool:
        pool.submit(switch)
        try:
            assert any(is_mixed() for _ in range(2000))
        finally:
            finished.set()
