# make install, make uninstall    [PREFIX=/usr/local] [DESTDIR=]

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
COMPLETIONDIR ?= $(DATADIR)/bash-completion/completions
LDCONFIG ?= ldconfig

# Folders may have spaces and quotes in their names. Some shells leave the ~ of PREFIX=~/x to us.
quote = '$(subst ','\'',$(1))'
expand = $(if $(filter ~ ~/%,$(firstword $(1))),$(subst ^~,$(HOME),^$(1)),$(1))
staged = $(call quote,$(call expand,$(DESTDIR))$(call expand,$(1)))

# Not what trying the examples in place has made.
EXAMPLES := $(shell find examples \( -name out -o -name __pycache__ \) -prune -o -type f -print)
PC_FILE = $(call staged,$(LIBDIR)/pkgconfig/colmap.pc)
CMAKE_PACKAGE = $(call staged,$(LIBDIR)/cmake/colmap)

.PHONY: install uninstall

install: all
	install -d $(call staged,$(BINDIR)) $(call staged,$(INCLUDEDIR)) $(call staged,$(LIBDIR)/pkgconfig)
	install $(TOOLS) $(call staged,$(BINDIR))
	install -m 644 lib/include/colmap.h $(call staged,$(INCLUDEDIR))
	install -m 644 $(STATIC) $(SHARED) $(call staged,$(LIBDIR))
	ln -sf $(notdir $(SHARED)) $(call staged,$(LIBDIR)/$(SONAME))
	ln -sf $(SONAME) $(call staged,$(LIBDIR)/libcolmap.so)
	printf '%s=%s\n' prefix $(call quote,$(call expand,$(PREFIX))) libdir $(call quote,$(call expand,$(LIBDIR))) \
		includedir $(call quote,$(call expand,$(INCLUDEDIR))) | sed 's/[ "#'\'']/\\&/g' >$(PC_FILE)
	sed 's/@VERSION@/$(VERSION)/; s/@LIBS@/$(LIBS)/' lib/colmap.pc.in >>$(PC_FILE)
	install -d $(CMAKE_PACKAGE)
	printf 'set(colmap_%s [[%s]])\n' LIBRARY $(call quote,$(call expand,$(LIBDIR))/$(SONAME)) \
		INCLUDE_DIR $(call quote,$(call expand,$(INCLUDEDIR))) | \
		cat - lib/cmake/make-config.cmake.in >$(CMAKE_PACKAGE)/colmap-config.cmake
	sed 's/@VERSION@/$(VERSION)/' lib/cmake/make-config-version.cmake.in >$(CMAKE_PACKAGE)/colmap-config-version.cmake
	chmod 644 $(PC_FILE) $(CMAKE_PACKAGE)/*
	for page in $(MANUAL); do \
		folder=$(call staged,$(MANDIR))/man$${page##*.}; \
		install -d "$$folder" && install -m 644 $$page "$$folder" || exit; \
	done
	for file in $(EXAMPLES); do \
		folder=$(call staged,$(DATADIR))/colmap/$${file%/*}; \
		install -d "$$folder" && install -m 644 $$file "$$folder" || exit; \
	done
	install -d $(call staged,$(COMPLETIONDIR))
	install -m 644 packaging/cm-tools.bash $(call staged,$(COMPLETIONDIR))
	for tool in $(notdir $(TOOLS)); do ln -sf cm-tools.bash $(call staged,$(COMPLETIONDIR))/$$tool || exit; done
	$(if $(DESTDIR),,-[ "$$(id -u)" != 0 ] || $(LDCONFIG))

uninstall:
	for tool in $(notdir $(TOOLS)); do rm -f $(call staged,$(BINDIR))/$$tool || exit; done
	for file in $(notdir $(STATIC) $(SHARED)) $(SONAME) libcolmap.so pkgconfig/colmap.pc; do \
		rm -f $(call staged,$(LIBDIR))/$$file || exit; \
	done
	rm -f $(call staged,$(INCLUDEDIR)/colmap.h)
	rm -rf $(CMAKE_PACKAGE)
	for page in $(notdir $(MANUAL)); do rm -f $(call staged,$(MANDIR))/man$${page##*.}/$$page || exit; done
	for file in $(notdir $(TOOLS)) cm-tools.bash; do rm -f $(call staged,$(COMPLETIONDIR))/$$file || exit; done
	for file in $(EXAMPLES); do rm -f $(call staged,$(DATADIR))/colmap/$$file || exit; done
	[ ! -d $(call staged,$(DATADIR)/colmap) ] || find $(call staged,$(DATADIR)/colmap) -type d -empty -delete
