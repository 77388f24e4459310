# `make` builds the library and the tools into $(BUILD). The other targets are in mk/.

BUILD ?= build
CFLAGS ?= -O2 -g
OBJCOPY ?= objcopy
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

VERSION := $(shell sed -n 's/^\#define CM_VERSION "\(.*\)"/\1/p' lib/include/colmap.h)
SONAME := libcolmap.so.0

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wformat=2 -Wvla -Wundef -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes
DETERMINISM := $(shell grep '^-' lib/determinism.flags)
ALL_CFLAGS = -std=c11 -pthread $(WARNINGS) $(CFLAGS) $(DETERMINISM)
ALL_CPPFLAGS = -D_XOPEN_SOURCE=700 -Ilib/include $(if $(ASSERTIONS),-DCM_ASSERTIONS) $(CPPFLAGS)
LIBS := -lyaml -lz -lm
# What single tools need besides. `make CORE=1` leaves those tools out.
LIBS_cm-import := -lexpat -ljansson -lpng -lzstd
LIBS_cm-export := -ljansson -lpng -ljpeg -lwebp
LIBS_cm-render := -lpng -ljpeg -lwebp

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard $(1))))
ALLOCATOR := $(call objects,lib/base/allocator.c)
LIB_OBJECTS := $(filter-out $(ALLOCATOR),$(call objects,lib/*/*.c))
CLI_OBJECTS := $(call objects,tools/cli/*.c)
TOOL_NAMES := $(patsubst tools/%.c,%,$(wildcard tools/cm-*.c))
TOOLS := $(foreach name,$(TOOL_NAMES),$(if $(and $(CORE),$(LIBS_$(name))),,$(BUILD)/bin/$(name)))
STATIC := $(BUILD)/lib/libcolmap.a
SHARED := $(BUILD)/lib/libcolmap.so.$(VERSION)
MANUAL := $(wildcard man/*.[1-9])

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(TOOLS) $(STATIC) $(SHARED)

# Only the library sees its own headers, so the tools can use nothing but colmap.h.
$(BUILD)/obj/lib/%.o: LOCAL_FLAGS := -Ilib -I$(BUILD)/made -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) $(LOCAL_FLAGS) -MMD -MP -c -o $@ $<

# The presets are compiled in, as rows of a name and the bytes of its text.
$(BUILD)/made/presets.inc: $(sort $(wildcard examples/presets/*.yaml)) examples/presets
	@mkdir -p $(@D)
	for file in $(filter %.yaml,$^); do \
		echo "{\"$$(basename $$file .yaml)\", (const unsigned char[]){"; \
		od -An -v -tu1 $$file | sed 's/[0-9][0-9]*/&,/g'; \
		echo '0}},'; \
	done >$@

$(BUILD)/obj/lib/gen/presets.o $(BUILD)/lint/lib/gen/presets.ok: $(BUILD)/made/presets.inc

# One object with its inner names made local, so that they cannot clash with a game's.
$(STATIC): $(LIB_OBJECTS) $(ALLOCATOR)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib -o $(BUILD)/obj/colmap.o $(LIB_OBJECTS)
	$(OBJCOPY) --localize-hidden $(BUILD)/obj/colmap.o
	$(AR) rcs $@ $(BUILD)/obj/colmap.o $(ALLOCATOR)

# Some distributions' flags would bind the library to its own allocator, in place of a game's.
$(SHARED): $(LIB_OBJECTS) $(ALLOCATOR)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--export-dynamic-symbol='cm_*alloc',--export-dynamic-symbol=cm_free \
		 -o $@ $^ $(LIBS)
	ln -sf $(@F) $(@D)/$(SONAME)
	ln -sf $(SONAME) $(@D)/libcolmap.so

# The tools carry the library within them, so they run from any prefix.
$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(CLI_OBJECTS) $(STATIC)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -Wl,--gc-sections,--as-needed -o $@ \
		$(filter %.o,$^) $(STATIC) $(LIBS_$*) $(LIBS)

$(BUILD)/bin/cm-import: $(call objects,tools/import/*.c)
$(BUILD)/bin/cm-export: $(call objects,tools/export/*.c)
$(BUILD)/bin/cm-export $(BUILD)/bin/cm-render: $(call objects,tools/picture/*.c)
$(BUILD)/bin/cm-mesh: $(call objects,tools/mesh/*.c)

clean:
	rm -rf $(BUILD)

# In this order, because each may use what those before it define.
include mk/install.mk mk/test.mk mk/lint.mk mk/conformance.mk
include $(filter-out $(MAKEFILE_LIST),$(sort $(wildcard mk/*.mk)))
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
