# Builds a city block, tests it, and draws it with the shop's roof cut away.
#
#     make                   everything, in out/
#     make OUT=/tmp/street   the same elsewhere, as when this folder cannot be written

OUT = out
.DELETE_ON_ERROR:

# The tools need not be installed, if this folder is in a source tree that has been built.
export PATH := $(PATH):$(abspath ../../build/bin)

.PHONY: all clean
all: $(OUT)/street.png expect.yaml
	cm-check $(OUT)/street.cmap --assert expect.yaml

$(OUT)/street.cmap: street.yaml shop.yaml car.yaml Makefile
	mkdir -p $(OUT)
	cm-gen --size 26x20 --flat 3 | cm-stamp street.yaml -o $@

$(OUT)/street.png: $(OUT)/street.cmap
	cm-render $< --from 150 --pitch 41 --below 8.9 --size 1000 -o $@

clean:
	rm -f $(OUT)/street.cmap $(OUT)/street.png
