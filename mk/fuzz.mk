# make fuzz [ONLY='NAME...']    replays tests/fuzz/corpus/NAME through tests/fuzz/NAME.c
# make fuzz FOR=600             also fuzzes each target for that many seconds; see tests/fuzz/run

FUZZ_NAMES := $(notdir $(call only,$(wildcard tests/fuzz/corpus/*)))
FUZZ_BUILD := $(BUILD)/fuzz
FUZZERS := $(FUZZ_NAMES:%=$(FUZZ_BUILD)/tests/fuzz/%)
IMPORT_FUZZERS := $(addprefix $(BUILD)/tests/fuzz/,fft heightmap movingai tiled uvtt)

.PHONY: fuzz

# An importer ends the run on bad input, so here its _exit leads back to the fuzzer.
fuzz:
	@$(MAKE) --no-print-directory $(FUZZERS) BUILD=$(FUZZ_BUILD) CC=clang ASSERTIONS=1 CPPFLAGS=-D_exit=fuzz_exit \
		CFLAGS='-O1 -g1 $(SANITIZERS) -fsanitize=fuzzer-no-link'
	@BUILD='$(FUZZ_BUILD)' JOBS=$(JOBS) FOR='$(FOR)' tests/fuzz/run $(FUZZ_NAMES)

$(IMPORT_FUZZERS): $(call objects,tests/fuzz/importing.c tools/import/*.c) $(CLI_OBJECTS)
$(IMPORT_FUZZERS): LIBS += $(LIBS_cm-import) -Wl,--wrap=pthread_create,--wrap=cli_note_text

$(BUILD)/tests/fuzz/%: $(BUILD)/obj/tests/fuzz/%.o $(LIB_OBJECTS) $(call objects,tests/fuzz/fuzz.c \
		$(patsubst %,tests/support/%.c,allocation check furnish random random_commit scene))
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)
