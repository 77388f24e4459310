"""Usage: generate.py COLMAP_H OUTPUT

Writes the C source of colmap._native, which cffi makes from the headers.
"""

import re
import sys
from pathlib import Path

import cffi

CALLBACKS = """
extern "Python" {
    void visit_effect(void *, const cm_effect *);
    void visit_finding(void *, const cm_finding *);
    void visit_piece(void *, const cm_piece *);
    void visit_seen(void *, const cm_seen *);
    void visit_notice(void *, const char *);
}
"""


def constant(match: re.Match[str]) -> str:
    """Declares a macro's name and type. The compiler supplies its value."""
    name, value = match.groups()
    if value.startswith('"'):
        return f"static const char *const {name};"
    return f"static const {'double' if '.' in value else 'long long'} {name};"


def declarations(header: Path) -> str:
    """A header without what only the preprocessor or C++ can read."""
    text = header.read_text(encoding="utf-8")
    text = re.sub(r"(?ms)^#ifdef __cplusplus$.*?^#endif$", "", text)
    text = re.sub(r'(?m)^#define (CM_\w+) ([\d"].*)$', constant, text)
    return re.sub(r"(?m)^#.*$", "", text)


def main(header: str, output: str) -> None:
    ffi = cffi.FFI()
    ffi.cdef(declarations(Path(header)))
    ffi.cdef(declarations(Path(__file__).with_name("batch.h")) + CALLBACKS)
    ffi.set_source("colmap._native", '#include "batch.h"')
    ffi.emit_c_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
