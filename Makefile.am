# One non-recursive build.  Its bin/ and lib/ mirror an installation, so it runs in place.
# SPDX-License-Identifier: GPL-3.0-or-later

ACLOCAL_AMFLAGS = -I build-aux

# Autoconf's own PACKAGE_* macros would clash with those in GCC's headers.
DEFS = -D_GNU_SOURCE -DOFFRAMP_VERSION='"$(VERSION)"'
PUBLIC_INCLUDE = -I$(srcdir)/libruntime/include
AM_CPPFLAGS = $(PUBLIC_INCLUDE) -I$(srcdir)/plugin
AM_CFLAGS = -std=gnu11 -fPIC -fvisibility=hidden $(WARNINGS)

# The plugin finds the kernel compiler and include/ beside its own file.
plugindir = $(pkglibdir)

bin_PROGRAMS =
plugin_PROGRAMS =
noinst_LIBRARIES =
noinst_DATA =
CLEANFILES = $(noinst_DATA)
EXTRA_DIST = .clang-format .clang-tidy .ci COPYING.RUNTIME README.md bootstrap
EXTRA_DIST += $(shell find $(srcdir)/plugin $(srcdir)/libruntime -name "*.h" -o -name "*.def")

include plugin/local.mk
include libruntime/local.mk
include doc/local.mk
include packaging/local.mk
include testsuite/local.mk

# For .ci/lint, which runs clang-tidy from the source folder.
LINT_FLAGS = $(subst ',,$(DEFS) $(filter -D%,$(plugin_libemit_a_CPPFLAGS) \
	$(lib_offramp_offramp_driver_CPPFLAGS))) \
	-Iplugin -Ilibruntime -Ilibruntime/include -I$(abs_builddir)/plugin -Itestsuite/include

lint-flags-c:
	@echo '$(LINT_FLAGS) -std=gnu11'

lint-flags-cc:
	@echo '$(LINT_FLAGS) -std=gnu++14 -isystem $(GCC_PLUGIN_INCLUDE)'
