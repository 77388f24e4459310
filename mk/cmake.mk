# make cmake      tests/cmake/*.bats: games that take the library in each of CMake's ways
# make windows    tests/windows/*.bats: the library from MinGW-w64, under wine
#
# SOURCES=FOLDER names libyaml's and zlib's sources, where apt cannot fetch them.

SOURCES ?= $(BUILD)/sources

.PHONY: cmake windows

cmake windows: all $(SOURCES)/zlib/zlib.h
	@BUILD='$(BUILD)' SOURCES='$(abspath $(SOURCES))' JOBS=$(JOBS) tests/run $(call only,$(wildcard tests/$@/*.bats))

$(BUILD)/sources/zlib/zlib.h:
	tests/support/fetch_packages.sh source $(BUILD)/sources libyaml zlib
