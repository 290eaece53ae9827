# What pkg-config, CMake and dpkg-buildpackage read.
# SPDX-License-Identifier: GPL-3.0-or-later

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = packaging/offramp.pc
cmakedir = $(libdir)/cmake/Offramp
cmake_DATA = packaging/OfframpConfig.cmake packaging/OfframpConfigVersion.cmake

PACKAGING_FILES = $(pkgconfig_DATA) $(cmake_DATA)
CLEANFILES += $(PACKAGING_FILES)
EXTRA_DIST += $(PACKAGING_FILES:%=%.in)
EXTRA_DIST += debian/changelog debian/control debian/copyright debian/not-installed debian/rules \
	debian/source debian/tests $(wildcard $(srcdir)/debian/*.install $(srcdir)/debian/*.symbols)

# The loader searches /usr/lib by itself, and distributions allow no run path there.
RUN_PATH_OPTION = -Wl,-rpath,$${libdir}
RUN_PATH = $(if $(filter /usr/lib%,$(libdir)),,$(RUN_PATH_OPTION))
FILLED_IN = libdir GCC_RELEASE OFFRAMP_GCC OFFRAMP_GXX RUN_PATH VERSION

$(PACKAGING_FILES): %: %.in Makefile
	$(AM_V_at)$(MKDIR_P) $(@D)
	$(AM_V_GEN)sed $(foreach name,$(FILLED_IN),-e 's|@$(name)[@]|$($(name))|g') $< >$@
