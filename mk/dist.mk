# make dist         $(BUILD)/colmap-VERSION.tar.gz, from the last commit
# make deb          a Debian package in $(BUILD)    [DEB_MAINTAINER='NAME <ADDRESS>'] [DEB_NAME=]
# make distcheck    installs and runs the package and a clone, and runs the tarball's tests with coverage

TARBALL := $(BUILD)/colmap-$(VERSION).tar.gz
# Debian's own `colmap` is another program, which an upgrade would put in the place of this one.
DEB_NAME ?= colmap-tactics
DEB_MAINTAINER ?= colmap
DEB_BUILD := $(BUILD)/deb
DEB_STAGE := $(DEB_BUILD)/debian/$(DEB_NAME)
debian_flags = $(call quote,$(shell DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --get $(1)))

.PHONY: dist deb distcheck

# git dates every file by the commit, so one commit always gives the same bytes.
dist:
	@test -e .git || { echo 'dist: this is not a git checkout' >&2; exit 2; }
	@test -z "$$(git status --porcelain)" || echo 'dist: changes that are not committed are left out' >&2
	@mkdir -p $(BUILD)
	git -c tar.umask=022 -c core.autocrlf=false archive --prefix=colmap-$(VERSION)/ -o $(TARBALL:.gz=) HEAD
	gzip -9nf $(TARBALL:.gz=)

# A build of its own, with Debian's flags.
deb:
	@command -v dpkg-shlibdeps >/dev/null || { echo 'deb: this needs dpkg-dev' >&2; exit 2; }
	rm -rf $(DEB_BUILD)/debian
	$(MAKE) --no-print-directory install BUILD=$(DEB_BUILD) DESTDIR=$(DEB_STAGE) PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture --query DEB_HOST_MULTIARCH) \
		$(foreach name,CFLAGS CPPFLAGS LDFLAGS,$(name)=$(call debian_flags,$(name)))
	packaging/deb.sh $(DEB_STAGE) $(VERSION) $(call quote,$(DEB_MAINTAINER)) $(BUILD)

distcheck: dist
	@BUILD='$(BUILD)' VERSION=$(VERSION) JOBS=$(JOBS) tests/run tests/packaging/installs.bats
	@tests/packaging/tarball.sh $(TARBALL) $(JOBS) '$(UNCOVERED)'
