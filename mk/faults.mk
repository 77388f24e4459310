# make threads                      tests/lib/threads.c and tests/threads.bats, under ThreadSanitizer
# make coverage [LEAST_COVERAGE=90] the share of lib/'s lines that the tests run; needs gcc

GCOV ?= gcov
LEAST_COVERAGE ?= 90
COVERED := $(BUILD)/coverage
UNCOVERED := embed faults install interface tour

.PHONY: threads coverage

threads:
	@+TSAN_OPTIONS=exitcode=99:halt_on_error=1 $(SUITE) ONLY='threads sharing' \
		BUILD=$(BUILD)/threads CFLAGS='-O1 -g1 -fsanitize=thread'

# Counts are written by exit, which the tools otherwise pass over. Atomic counts are far slower, and
# only zero matters. gcov's library adds symbols and allocations of its own, so the tests that link,
# list symbols or fail the tools' allocations are left out.
coverage:
	@[ ! -d $(COVERED) ] || find $(COVERED) -name '*.gcda' -delete
	@+$(SUITE) BUILD=$(COVERED) CC=gcc CPPFLAGS=-D_exit=exit \
		CFLAGS='-Og --coverage -fprofile-update=single' \
		TEST_SCRIPTS='$(filter-out $(UNCOVERED:%=tests/%.bats),$(TEST_SCRIPTS))'
	@$(GCOV) --stdout $(patsubst $(BUILD)/%,$(COVERED)/%,$(LIB_OBJECTS)) | \
		awk -v least=$(LEAST_COVERAGE) -v missed=$(COVERED)/missed.txt -f tests/support/coverage.awk
