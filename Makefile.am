# autogen.sh lists each directory's files in sources.am: run it again after adding a file.
check_PROGRAMS =
include $(srcdir)/sources.am

# Libraries' headers are system headers, so that warnings are about our code alone.
AM_CPPFLAGS = -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 -I$(srcdir)/harness -I$(srcdir) \
	$(subst -I,-isystem ,$(BASE_CFLAGS) $(READERS_CFLAGS) $(OPENCL_CFLAGS))
# Without contraction, generated inputs and references are the same on every processor.
AM_CFLAGS = -std=c11 -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-ffp-contract=off -fno-math-errno $(OPENMP_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed
if WERROR
AM_CFLAGS += -Werror
endif
if SANITIZERS
AM_CFLAGS += -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
endif

ARFLAGS = cr
noinst_LIBRARIES = libclvet.a
libclvet_a_SOURCES = $(library_sources)
nodist_libclvet_a_SOURCES = embedded_files.c
LDADD = libclvet.a $(BASE_LIBS) $(READERS_LIBS) -lm

bin_PROGRAMS = clvet clvet-worker
clvet_SOURCES = $(cli_sources)
clvet_worker_SOURCES = $(worker_sources)
# No file reader, and so no C++ runtime: some drivers must be the first to load their own.
clvet_worker_LDADD = libclvet.a $(BASE_LIBS) $(OPENCL_LIBS) -ldl -lm

embedded_files.c: $(srcdir)/scripts/embed $(embedded_files) Makefile
	$(AM_V_GEN)(cd $(srcdir) && scripts/embed $(embedded_files)) >$@.tmp && mv $@.tmp $@

# The layer is a shared library, but needs none of libtool.
check_PROGRAMS += tests/layer/faults.so
tests_layer_faults_so_SOURCES = $(layer_sources)
tests_layer_faults_so_CFLAGS = $(AM_CFLAGS) -fPIC
tests_layer_faults_so_LDFLAGS = $(AM_LDFLAGS) -shared
tests_layer_faults_so_LDADD = $(BASE_LIBS) -lm

test-programs: $(check_PROGRAMS)
check-local: test-programs
	CLVET_BUILD='$(abs_builddir)' $(PYTHON) -B -m pytest -q -p no:cacheprovider $(PYTEST_FLAGS) \
		$(srcdir)/tests

# For scripts/fuzz: the library again, built by clang, and a program for each reader.
FUZZ_CC = clang
fuzz_compile = $(FUZZ_CC) $(DEFS) -I. $(AM_CPPFLAGS) -std=c11 -O1 -g1 -fno-sanitize-recover=all \
	-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow
fuzz_sources = $(filter-out %.h harness/runner/% harness/repro/%,$(library_sources)) embedded_files.c
build/fuzz/%.o: %.c $(filter %.h,$(library_sources))
	$(AM_V_CC)mkdir -p $(@D) && $(fuzz_compile) -c -o $@ $<
build/fuzz/libclvet.a: $(fuzz_sources:%.c=build/fuzz/%.o)
	$(AM_V_AR)rm -f $@ && $(AR) $(ARFLAGS) $@ $^
build/fuzz/%.fuzzer: tests/fuzz/target.c build/fuzz/libclvet.a $(wildcard $(srcdir)/tests/fuzz/*.h)
	$(AM_V_CCLD)$(fuzz_compile) -fsanitize=fuzzer -DTRY_READER=try_$* $(AM_LDFLAGS) -o $@ \
		$(filter-out %.h,$^) $(BASE_LIBS) $(READERS_LIBS) -lm

.PHONY: test-programs bundle print-lint-flags
bundle: all
	+$(srcdir)/scripts/bundle $(distdir)-$$(uname -m).tar.gz

print-lint-flags:
	@echo $(DEFS) -I. $(AM_CPPFLAGS) -std=c11 -fopenmp

# The man page is made by running clvet.
if NATIVE
man1_MANS = clvet.1
endif
clvet.1: $(srcdir)/scripts/manual clvet$(EXEEXT)
	$(AM_V_GEN)$(srcdir)/scripts/manual ./clvet >$@.tmp && mv $@.tmp $@

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = scripts/completions/clvet
dist_pkgdata_DATA = suites/suite.schema.json results/report.schema.json
dist_pkgdata_SCRIPTS = scripts/fleet
# Laid out as in the source, so that the pages' links hold.
nobase_dist_doc_DATA = README.md CHANGELOG.md LICENSE $(manual_files)

CLEANFILES = embedded_files.c clvet.1
EXTRA_DIST = autogen.sh pyproject.toml $(embedded_files) $(other_files)
