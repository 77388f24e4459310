"""The game of game.c, through ctypes: python3 game.py MAP <ORDERS"""

import sys
from ctypes import POINTER, byref, c_double, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import libcolmap as h
from libcolmap import call, cm, initialised


class Game:
    def __init__(self, data: bytes) -> None:
        self.map, self.history = c_void_p(), c_void_p()
        self.router, self.tracer = c_void_p(), c_void_p()
        call(cm.cm_map_load, data, c_size_t(len(data)), byref(self.map))
        call(cm.cm_history_new, self.map, None, byref(self.history))
        call(cm.cm_router_new, self.map, None, byref(self.router))
        call(cm.cm_tracer_new, self.map, byref(self.tracer))
        self.applying = initialised(h.ApplyOptions, cm.cm_apply_options_init)
        self.applying.report = h.EffectFunction(self.hear_effect)
        self.stale: set[tuple[int, int]] = set()  # chunks, as z and x
        header = cm.cm_map_header(self.map).contents
        self.mark_stale(h.Region(0, 0, header.width, header.height))

    def close(self) -> None:
        cm.cm_tracer_free(self.tracer)
        cm.cm_router_free(self.router)
        cm.cm_history_free(self.history)
        cm.cm_map_free(self.map)

    def mark_stale(self, columns: h.Region) -> None:
        chunks = h.Region()
        call(cm.cm_map_mesh_chunks, self.map, None, columns, byref(chunks))
        for z in range(chunks.z, chunks.z + chunks.height):
            self.stale.update((z, x) for x in range(chunks.x, chunks.x + chunks.width))

    def hear_effect(self, _context: object, pointer: Any) -> None:
        effect = pointer.contents
        if effect.kind == h.EFFECT_HURT:
            print(f"{effect.name.decode()} loses {effect.amount:g} hp")
        if effect.kind == h.EFFECT_CHANGED:
            self.mark_stale(effect.region)

    def remesh(self) -> None:
        for z, x in sorted(self.stale):
            mesh = POINTER(h.Mesh)()
            call(cm.cm_map_mesh, self.map, None, x, z, byref(mesh))
            print(f"chunk {x},{z} has {mesh.contents.index_count // 3} triangles")
            cm.cm_mesh_free(mesh)
        self.stale.clear()

    def locate(self, place: str) -> h.Surface:
        surface = h.Surface()
        call(cm.cm_map_locate, self.map, place.encode(), byref(surface))
        return surface

    def subject(self, place: str) -> h.Subject:
        subject = initialised(h.Subject, cm.cm_subject_init)
        call(cm.cm_map_subject, self.map, place.encode(), None, byref(subject))
        return subject

    def apply(self, text: bytes) -> None:
        commit = c_void_p()
        call(cm.cm_commit_parse, text, byref(commit))
        try:
            call(cm.cm_history_apply, self.history, commit, byref(self.applying))
        finally:
            cm.cm_commit_free(commit)

    def reach(self, unit: str, allowance: str) -> None:
        options = initialised(h.RouteOptions, cm.cm_route_options_init)
        options.unit = unit.encode()
        metres, places, count = c_double(), c_void_p(), c_size_t()
        call(cm.cm_router_set_options, self.router, byref(options))
        start = self.locate(unit)
        call(cm.cm_allowance_parse, self.map, allowance.encode(), byref(metres))
        call(cm.cm_router_range, self.router, start, metres, byref(places), byref(count))
        print(f"{unit} can reach {count.value} places")

    def move(self, unit: str, place: str) -> None:
        move = initialised(h.Move, cm.cm_move_init)
        move.unit, move.to, move.allowance = unit.encode(), place.encode(), b"6m"
        verdict = POINTER(h.Verdict)()
        call(cm.cm_map_propose, self.map, byref(move), byref(verdict))
        reason, commit = verdict.contents.reason, verdict.contents.commit
        cm.cm_verdict_free(verdict)
        print(f"{unit} to {place}: {cm.cm_reason_name(reason).decode()}")
        if commit:
            self.apply(commit)

    def cover(self, viewer: str, target: str) -> None:
        ends = self.subject(viewer), self.subject(target)
        look = POINTER(h.Look)()
        call(cm.cm_tracer_look, self.tracer, byref(ends[0]), byref(ends[1]), 0, byref(look))
        print(f"{target} has {cm.cm_cover_name(look.contents.cover).decode()} cover from {viewer}")

    def blast(self, place: str) -> None:
        at = self.locate(place)
        self.apply(
            b"{kind: apply_damage, at: '%d,%d:%d', radius: 2, amount: 80, element: blast}"
            % (at.x, at.z, at.layer)
        )

    def obey(self, line: str) -> None:
        match line.split():
            case []:
                pass
            case ["range", unit, allowance]:
                self.reach(unit, allowance)
            case ["move", unit, place]:
                self.move(unit, place)
            case ["cover", viewer, target]:
                self.cover(viewer, target)
            case ["blast", place]:
                self.blast(place)
            case ["undo"]:
                call(cm.cm_history_undo, self.history, byref(self.applying))
            case _:
                print("the orders are range, move, cover, blast and undo")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: game.py MAP <ORDERS")
    game = Game(Path(sys.argv[1]).read_bytes())
    game.remesh()
    for line in sys.stdin:
        try:
            game.obey(line)
            game.remesh()
        except h.Failure as failure:
            print(failure)
    game.close()


if __name__ == "__main__":
    main()
