# make lint      layout, static analysis and warnings; a C file is checked again only if it changed
# make format    lays out the C files

C_FILES := $(wildcard $(foreach folder,lib/* lib/bindings/* tools tools/* tests/* examples examples/*,$(folder)/*.[ch]))
SCRIPTS := $(wildcard quickstart .ci/run tests/run tests/bench/run tests/fuzz/run tests/*.bats tests/*.bash \
	tests/*/*.bats tests/*/*.bash tests/*/*.sh examples/*.sh examples/*/*.sh examples/*/*.bats \
	packaging/*.bash packaging/*.sh)
PACKAGE := lib/bindings/python
PYTHON_FILES := $(wildcard $(PACKAGE)/*.py $(PACKAGE)/src/*/*.py $(PACKAGE)/src/*/*.pyi \
	tests/*/*.py)
RUFF_FLAGS := --quiet --no-cache --config $(PACKAGE)/ruff.toml
LINT_STAMPS := $(patsubst %.c,$(BUILD)/lint/%.ok,$(filter-out tests/windows/paths.c,$(filter %.c,$(C_FILES))))
LINT_FLAGS = -DCM_ASSERTIONS $(ALL_CPPFLAGS) $(LOCAL_FLAGS) -std=c11 $(WARNINGS)
# A third of the usual budget of paths for each function, which keeps CI within its hour.
ANALYSER_FLAGS := -Xclang -analyzer-config -Xclang max-nodes=75000

.PHONY: lint lint-all lint-layout lint-scripts lint-python lint-manual format

lint:
	@$(MAKE) --no-print-directory --keep-going --output-sync $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS)) lint-all

lint-all: lint-layout lint-scripts lint-python lint-manual $(LINT_STAMPS)

lint-layout:
	@clang-format --dry-run --Werror $(C_FILES)

lint-scripts:
	@shellcheck $(SCRIPTS)

lint-python:
	@ruff check $(RUFF_FLAGS) $(PYTHON_FILES)
	@ruff format --diff $(RUFF_FLAGS) $(PYTHON_FILES)
	@mypy --strict --no-error-summary --cache-dir $(BUILD)/lint/mypy $(PACKAGE)/src

lint-manual:
	@$(if $(MANUAL),mandoc -Tlint $(MANUAL))

# Without POSIX in view: lib/system asks for that itself.
$(BUILD)/lint/lib/%.ok: LOCAL_FLAGS := -Ilib -I$(BUILD)/made -U_XOPEN_SOURCE
$(BUILD)/lint/tests/%.ok: LOCAL_FLAGS := $(TEST_FLAGS)

# Some of gcc's warnings come only from its optimiser.
$(BUILD)/lint/%.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo lint $<
	@gcc $(LINT_FLAGS) -Werror -O2 -MMD -MP -MT $@ -MF $(@:.ok=.d) -S -o /dev/null $<
	@clang $(LINT_FLAGS) -Werror -fsyntax-only $<
	@clang-tidy --quiet $< -- $(LINT_FLAGS) $(ANALYSER_FLAGS) -fno-caret-diagnostics
	@touch $@

format:
	clang-format -i $(C_FILES)

-include $(wildcard $(LINT_STAMPS:.ok=.d))
