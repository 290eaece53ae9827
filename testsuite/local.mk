# make check, check-bundle and bench.  doc/testing.md describes them.
# SPDX-License-Identifier: GPL-3.0-or-later

EXTRA_DIST += $(filter-out %.mk,$(shell find $(srcdir)/testsuite -type f $(NOT_RESULTS)))
TEST_RESULTS = cache cases claims jobs offramp.log offramp.sum
NOT_RESULTS = $(TEST_RESULTS:%=! -path "*/testsuite/%*")

BUILT_WITH_CUDA = $(if $(CUDA_LIBDIR),yes,no)
RUN_SUITE = OFFRAMP_GCC='$(OFFRAMP_GCC)' OFFRAMP_GXX='$(OFFRAMP_GXX)' \
	built_with_cuda=$(BUILT_WITH_CUDA) $(srcdir)/testsuite/lib/run-suite

check-local:
	$(AM_V_at)$(RUN_SUITE)

clean-local:
	rm -rf $(TEST_RESULTS:%=testsuite/%)
