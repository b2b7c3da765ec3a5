/* The kernels, suites and other texts that scripts/embed builds into the program. */
#pragma once

typedef struct {
    const char *path; /* As in the source tree: "kernels/tonemap.cl". */
    const char *text;
} EmbeddedFile;

/* Sorted by path; ends with a NULL path. */
extern const EmbeddedFile embedded_files[];

/* NULL if there is no such file. */
const char *embedded_text(const char *path);
