# make conformance DATA=FOLDER [ONLY='NAME...']    tests/conformance/NAME.bats
# These check colmap against other people's files, which are not part of the project.

DATA_PATH = $(if $(DATA),$(shell realpath -m '$(DATA)'))

.PHONY: conformance

conformance: all
	@test -d '$(DATA)' || { echo "conformance: DATA='$(DATA)' is not a folder of data" >&2; exit 2; }
	@BUILD='$(BUILD)' DATA='$(DATA_PATH)' JOBS=$(JOBS) tests/run $(call only,$(wildcard tests/conformance/*.bats))
