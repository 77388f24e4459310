# Builds the game against an installed libcolmap, and plays turn.txt.
#
#     make play
#     make OUT=/tmp/game   builds elsewhere, as when this folder cannot be written
#
# After `make install PREFIX=~/.local`, first say where that is:
#
#     export PKG_CONFIG_PATH=~/.local/lib/pkgconfig LD_LIBRARY_PATH=~/.local/lib

OUT = out

SHELL = bash
.SHELLFLAGS = -o pipefail -c
.DELETE_ON_ERROR:
.PHONY: all play clean

all: $(OUT)/game $(OUT)/arena.cmap

$(OUT)/game: game.c | $(OUT)
	$(CC) -std=c11 $(CFLAGS) -o $@ $< $(shell pkg-config --cflags --libs colmap)

$(OUT)/arena.cmap: arena.yaml | $(OUT)
	cm-gen --size 48x12 --flat 1 | cm-commit $< -o $@

play: all
	$(OUT)/game $(OUT)/arena.cmap <turn.txt

$(OUT):
	mkdir -p $@

clean:
	rm -f $(OUT)/game $(OUT)/arena.cmap
