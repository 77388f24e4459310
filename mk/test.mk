# make test [ONLY='NAME...']    tests/lib/NAME.c and tests/NAME.bats
# make sanitize                 the same, under AddressSanitizer and UndefinedBehaviorSanitizer
# make plain                    the same, with every fast path off
# make seeds [SEEDS=200]        tests/presets.bats and the roads of tests/lib/towns.c, on that many seeds
# make interface                adds new functions, members and options to tests/golden/interface.txt

only = $(if $(ONLY),$(foreach file,$(1),$(if $(filter $(ONLY),$(basename $(notdir $(file)))),$(file))),$(1))

TEST_FLAGS := -Ilib -Itests/support
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(call only,$(wildcard tests/lib/*.c)))
TEST_SCRIPTS := $(call only,$(wildcard tests/*.bats))
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

.PHONY: test suite sanitize plain seeds interface

# The suite runs on a build of its own, with assertions.
SUITE = $(MAKE) --no-print-directory suite ASSERTIONS=1

test:
	@+$(SUITE) BUILD=$(BUILD)/test

suite: all $(TEST_PROGRAMS)
	@BUILD='$(BUILD)' CC='$(CC)' CFLAGS='$(CFLAGS)' JOBS=$(JOBS) tests/run $(TEST_SCRIPTS) $(TEST_PROGRAMS)

# A sanitizer's usual exit code, 1, would pass for a tool's "no".
sanitize:
	@+ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 \
		$(SUITE) BUILD=$(BUILD)/sanitize CFLAGS='-O1 -g1 $(SANITIZERS)'

plain:
	@+$(SUITE) BUILD=$(BUILD)/plain CFLAGS=-O2 CPPFLAGS=-DCM_SKIP_FAST_PATHS=FAST_ALL

seeds: all $(BUILD)/tests/lib/towns
	@BUILD='$(BUILD)' JOBS=$(JOBS) SEEDS=$(or $(SEEDS),200) tests/run tests/presets.bats $(BUILD)/tests/lib/towns

interface: all
	@tests/support/interface.sh lib/include/colmap.h $(TOOLS) >$(BUILD)/interface.txt
	@LC_ALL=C sort -u -o tests/golden/interface.txt tests/golden/interface.txt $(BUILD)/interface.txt

$(BUILD)/obj/tests/%.o: LOCAL_FLAGS := $(TEST_FLAGS)

# Linked from the library's objects, so that a test can reach inner functions.
$(BUILD)/tests/lib/%: $(BUILD)/obj/tests/lib/%.o $(call objects,tests/support/*.c) $(LIB_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ -lgmp $(LIBS)
