# The manual, its examples and the man pages.
# SPDX-License-Identifier: GPL-3.0-or-later

dist_doc_DATA = $(wildcard $(srcdir)/doc/*.md $(srcdir)/doc/*.svg $(srcdir)/doc/*.png)
examplesdir = $(docdir)/examples
dist_examples_DATA = $(wildcard $(srcdir)/doc/examples/*)

dist_man1_MANS = $(wildcard $(srcdir)/doc/man/*.1)
man7_MANS = doc/offramp.7
CLEANFILES += $(man7_MANS)
EXTRA_DIST += doc/examples/.clang-format doc/man/from-reference

doc/offramp.7: doc/man/from-reference doc/reference.md
	$(AM_V_at)$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(AWK) -f $^ >$@
