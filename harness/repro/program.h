/* Writes a subject as a standalone C program. */
#pragma once

#include "repro/subject.h"

#define PROGRAM_FILE "repro.c"
/* Starts every such program, and marks a directory's files as a reproducer's. */
#define PROGRAM_MARK "/* An OpenCL reproducer, written by clvet"

/* Writes the program and its data files, and sets *data_files to the number of those. */
bool program_write(const Subject *subject, const char *directory, guint *data_files,
                   GError **error);
