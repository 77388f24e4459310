# make wheel     the Python package's sdist, and the wheel that it builds, in $(BUILD)/python/dist
# make python    installs that wheel, and runs tests/python on it from outside the checkout
#
# The wheel bundles libyaml and zlib, from SOURCES: see mk/cmake.mk.

# The one that Debian's packages are for.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
WHEELS := $(BUILD)/python/dist
VENV := $(BUILD)/python/venv
PYTHON_TOOLS := $(BUILD)/python/tools
BUNDLED = "-DCOLMAP_LIBYAML_SOURCE=$(abspath $(SOURCES))/libyaml" "-DCOLMAP_ZLIB_SOURCE=$(abspath $(SOURCES))/zlib"
WHEEL_SOURCES := $(wildcard lib/*.* lib/*/*.* $(PACKAGE)/*.* $(PACKAGE)/src/colmap/*.* \
	$(foreach folder,presets profiles street,examples/$(folder)/*.yaml))

.PHONY: wheel python python-tools

wheel: $(WHEELS)/log

$(WHEELS)/log: $(WHEEL_SOURCES) $(SOURCES)/zlib/zlib.h
	@rm -rf $(@D)
	@mkdir -p $(@D)
	MAKEFLAGS= CMAKE_ARGS='$(BUNDLED)' \
		$(PYTHON) -m build --no-isolation --outdir $(@D) $(PACKAGE) >$@ 2>&1 || { cat $@ && false; }
	@rm -rf $(PACKAGE)/src/*.egg-info

$(VENV)/installed: $(WHEELS)/log
	$(PYTHON) -m venv --clear --system-site-packages --without-pip $(@D)
	$(@D)/bin/python -m pip install --quiet --no-index $(WHEELS)/*.whl
	@touch $@

# Only to compare answers with, so they are built the quickest way.
python-tools:
	@$(MAKE) --no-print-directory BUILD=$(PYTHON_TOOLS) CFLAGS=-O0 all

python: $(VENV)/installed python-tools
	@PATH='$(abspath $(PYTHON_TOOLS))/bin':$$PATH WHEELS='$(abspath $(WHEELS))' MALLOC_PERTURB_=165 \
		$(VENV)/bin/python -I -B -X dev -m pytest --quiet -p no:cacheprovider tests/python

bench: $(if $(filter %/python.sh,$(BENCH_SCRIPTS)),$(VENV)/installed $(BUILD)/tests/peers/write_town \
		$(BUILD)/tests/peers/batches_in_c)
