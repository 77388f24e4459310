# make determinism    tests/golden/hashes.txt, from other compilers, a decimal comma and aarch64
# make golden         rewrites those hashes, after a deliberate change to what is made or answered
#
# ARM64_ROOT=FOLDER names arm64's libyaml-dev and zlib1g-dev, unpacked, where apt cannot fetch them.

TRANSCRIBE := tests/determinism/transcribe
VARIANTS := $(BUILD)/determinism
ARM64_ROOT ?= $(VARIANTS)/arm64-root
ARM64_LIBS = $(ARM64_ROOT)/usr/lib/aarch64-linux-gnu
# Only x86 needs a flag for fused multiply-add.
FMA = $(shell grep -sqw fma /proc/cpuinfo && echo -mfma)

VARIANT_NAMES := gcc-O3 clang-O3 aarch64 fused gcc-O0 portable
VARIANT_gcc-O0 = CC=gcc CFLAGS='-O0 $(FMA)'
VARIANT_gcc-O3 = CC=gcc CFLAGS='-O3 $(FMA)'
VARIANT_clang-O3 = CC=clang CFLAGS='-O3 $(FMA)'
VARIANT_aarch64 = CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar OBJCOPY=aarch64-linux-gnu-objcopy \
	CFLAGS=-O2 CPPFLAGS='-isystem $(ARM64_ROOT)/usr/include' LDFLAGS='-static -L$(ARM64_LIBS)'
# The twins that stand in for gcc's and clang's extensions. They cannot mark what is like printf.
VARIANT_portable = CC=clang CFLAGS='-O0 $(FMA) -Wno-format-nonliteral' CPPFLAGS=-DCM_PORTABLE
# Wrong on purpose, to show that the hashes notice the last bit.
VARIANT_fused = CC=gcc ALL_CFLAGS='-std=c11 -pthread -O1 -fexpensive-optimizations $(FMA) -ffp-contract=fast'

.PHONY: determinism golden $(VARIANT_NAMES:%=variant-%)

suite: $(if $(filter tests/golden.bats,$(TEST_SCRIPTS)),$(BUILD)/$(TRANSCRIBE))

determinism: $(VARIANT_NAMES:%=variant-%) $(VARIANTS)/locales/tr_TR.UTF-8/LC_NUMERIC
	@BUILD='$(BUILD)' tests/run tests/determinism/variants.bats

$(VARIANT_NAMES:%=variant-%): variant-%:
	@$(MAKE) --no-print-directory BUILD=$(VARIANTS)/$* $(VARIANT_$*) $(VARIANTS)/$*/$(TRANSCRIBE)

variant-aarch64: $(ARM64_LIBS)/libyaml.a

$(VARIANTS)/arm64-root/usr/lib/aarch64-linux-gnu/libyaml.a:
	tests/support/fetch_packages.sh arm64 $(VARIANTS)/arm64-root libyaml-dev zlib1g-dev

# Turkish has a decimal comma, and its own rules for the case of i.
$(VARIANTS)/locales/tr_TR.UTF-8/LC_NUMERIC:
	@mkdir -p $(@D)
	localedef --inputfile tr_TR --charmap UTF-8 $(@D)

golden: $(BUILD)/$(TRANSCRIBE)
	@rm -rf $(BUILD)/transcripts
	@mkdir $(BUILD)/transcripts
	@$< examples $(BUILD)/transcripts 1 >/dev/null
	@(cd $(BUILD)/transcripts && LC_ALL=C sh -c 'sha256sum -- *') >tests/golden/hashes.txt

$(BUILD)/$(TRANSCRIBE): $(call objects,tests/determinism/*.c tests/support/random.c) $(STATIC)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
