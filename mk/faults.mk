# make threads                      tests/lib/threads.c and tests/threads.bats, under ThreadSanitizer
# make coverage [LEAST_COVERAGE=90] the share of lib/'s lines that the tests run; needs gcc

GCOV ?= gcov
LEAST_COVERAGE ?= 90
COVERED := $(BUILD)/coverage

.PHONY: threads coverage

threads:
	@TSAN_OPTIONS=exitcode=99:halt_on_error=1 $(MAKE) --no-print-directory test ONLY=threads \
		BUILD=$(BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread'

# Counts are written by exit, which the tools otherwise pass over. Atomic counts are far slower, and
# only zero matters. The tests of installing would link programs without gcov's library.
coverage:
	@[ ! -d $(COVERED) ] || find $(COVERED) -name '*.gcda' -delete
	@$(MAKE) --no-print-directory test BUILD=$(COVERED) CC=gcc CPPFLAGS=-D_exit=exit \
		CFLAGS='-Og --coverage -fprofile-update=single' \
		TEST_SCRIPTS='$(filter-out tests/install.bats tests/embed.bats tests/tour.bats,$(TEST_SCRIPTS))'
	@$(GCOV) --stdout $(patsubst $(BUILD)/%,$(COVERED)/%,$(LIB_OBJECTS)) | \
		awk -v least=$(LEAST_COVERAGE) -v missed=$(COVERED)/missed.txt -f tests/support/coverage.awk
