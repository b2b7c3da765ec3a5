AC_INIT([clvet], [0.2.1])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([harness/job/job.h])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-pax -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_RANLIB
AM_PROG_AR
AC_OPENMP
AS_IF([test "$ac_cv_prog_c_openmp" = unsupported], [AC_MSG_ERROR([clvet needs OpenMP])])

PKG_CHECK_MODULES([BASE], [glib-2.0 >= 2.68 libcjson libxxhash])
PKG_CHECK_MODULES([READERS], [assimp stb OpenEXR])
PKG_CHECK_MODULES([OPENCL], [OpenCL])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AM_CONDITIONAL([SANITIZERS], [test "$enable_sanitizers" = yes])
AM_CONDITIONAL([NATIVE], [test "$cross_compiling" != yes])

AC_ARG_VAR([PYTHON], [the Python that runs the tests])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin:$PATH])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
