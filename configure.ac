# Finds GCC's plugin headers, isl and, if there is one, the CUDA toolkit.
# SPDX-License-Identifier: GPL-3.0-or-later

AC_PREREQ([2.69])
AC_INIT([offramp], [0.1.0])
AC_CONFIG_SRCDIR([plugin/ir/ir.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects nostdinc no-define tar-ustar
                  -Wall -Wno-portability -Wno-override])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_PROG_LN_S
AC_CHECK_TOOL([OBJCOPY], [objcopy])
: "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS], [$AR_FLAGS])
LT_INIT([disable-static])

# OFFRAMP_DRIVER(VARIABLE, COMPILER): the path of the GCC that COMPILER runs, past any ccache.
AC_DEFUN([OFFRAMP_DRIVER], [
  AS_IF([test -z "$$1"], [$1=`$2 -v 2>&1 | sed -n 's/^COLLECT_GCC=//p'`])
  AC_MSG_CHECKING([for $1])
  $1=`command -v "$$1"` || AC_MSG_ERROR([$2 is not GCC: set $1 to the GCC that is to load the plugin])
  AC_MSG_RESULT([$$1])])

AC_ARG_VAR([OFFRAMP_GCC], [the gcc that will load the plugin (default: the one that CC runs)])
AC_ARG_VAR([OFFRAMP_GXX], [the g++ of the same release (default: the one that CXX runs)])
OFFRAMP_DRIVER([OFFRAMP_GCC], [$CC])
OFFRAMP_DRIVER([OFFRAMP_GXX], [$CXX])

gcc_version=`"$OFFRAMP_GCC" -dumpfullversion`
AC_SUBST([GCC_RELEASE], [$gcc_version])
gcc_major=${gcc_version%%.*}
AS_IF([test "$gcc_major" -lt 11],
  [AC_MSG_ERROR([$OFFRAMP_GCC is GCC $gcc_version; offramp needs 11 or later])])
AS_IF([test "`"$OFFRAMP_GXX" -dumpfullversion`" != "$gcc_version"],
  [AC_MSG_ERROR([$OFFRAMP_GCC and $OFFRAMP_GXX are different releases of GCC])])

AC_SUBST([GCC_PLUGIN_INCLUDE], [`"$OFFRAMP_GCC" -print-file-name=plugin`/include])
AS_IF([test ! -f "$GCC_PLUGIN_INCLUDE/gcc-plugin.h"],
  [AC_MSG_ERROR([GCC's plugin headers are missing (Debian: gcc-$gcc_major-plugin-dev)])])

AC_CHECK_HEADER([gmp.h], [], [AC_MSG_ERROR([GMP's header is missing (Debian: libgmp-dev)])])
AC_CHECK_HEADER([mpc.h], [], [AC_MSG_ERROR([MPC's header is missing (Debian: libmpc-dev)])])
AC_CHECK_HEADER([isl/ctx.h], [], [AC_MSG_ERROR([isl's headers are missing (Debian: libisl-dev)])])
AC_CHECK_LIB([isl], [isl_ctx_alloc], [:], [AC_MSG_ERROR([isl is missing (Debian: libisl-dev)])])
AC_CHECK_HEADER([CL/cl.h], [],
  [AC_MSG_ERROR([OpenCL's headers are missing (Debian: opencl-c-headers)])])

AC_ARG_WITH([cuda],
  [AS_HELP_STRING([--with-cuda=DIR], [the CUDA toolkit to look in first for NVRTC
                                      (default: CUDA_HOME, beside nvcc, or /usr/local/cuda)])],
  [], [with_cuda=check])
AS_CASE([$with_cuda],
  [no], [set --],
  [yes|check], [set -- "$CUDA_HOME" "`command -v nvcc | sed 's,/bin/nvcc$,,'`" /usr/local/cuda /usr],
  [set -- "$with_cuda"])
AC_MSG_CHECKING([for NVRTC])
CUDA_LIBDIR=
for root; do
  for library in "$root"/lib64/libnvrtc.so.* "$root"/lib/libnvrtc.so.* \
                 "$root"/lib/*-linux-gnu/libnvrtc.so.*; do
    AS_IF([test -n "$root" && test -f "$library"], [CUDA_LIBDIR=${library%/*}; break 2])
  done
done
AC_MSG_RESULT([${CUDA_LIBDIR:-no}])
AS_CASE([$CUDA_LIBDIR:$with_cuda],
  [:no|:check], [],
  [:*], [AC_MSG_ERROR([--with-cuda=$with_cuda: found no libnvrtc.so])])
AC_SUBST([CUDA_LIBDIR])
AC_PATH_PROG([NVCC], [nvcc], [], [${CUDA_LIBDIR:+$CUDA_LIBDIR/../bin:$PATH}])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
WARNINGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([the plugin is for $OFFRAMP_GCC, GCC $gcc_version])
AS_IF([test -z "$CUDA_LIBDIR"],
  [AC_MSG_NOTICE([offramp will look for NVRTC at each compilation; without it, GPUs need OpenCL])])
