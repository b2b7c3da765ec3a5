/* Whole files in and out, with errors that name the file and the cause. */
#pragma once

#include "base/error.h"

/* `name` as seen from `directory`; itself if it is absolute, or if there is no directory. */
char *file_resolve(const char *directory, const char *name);

/* Fails unless `path` is a readable, regular file of 1 to `max_bytes` bytes. */
bool file_check(const char *path, size_t max_bytes, GError **error);
/* The contents of such a file, followed by a NUL that the size does not count. */
GBytes *file_read(const char *path, size_t max_bytes, GError **error);
/* The same, through text_decode(). */
GBytes *file_read_text(const char *path, size_t max_bytes, GError **error);

/* Makes the directory if need be, and fails unless a new file there could take `room_bytes`. */
bool file_prepare_directory(const char *path, size_t room_bytes, GError **error);
/* Fails if file_write() would, or if another process on this machine has claimed the file. Leaves
 * the file as it is. The claim lasts until this process ends. */
bool file_claim(const char *path, GError **error);
/* Replaces the file atomically, making its directory if need be. A path that is read-only, or is no
 * regular file (a device, a pipe, a directory), is refused, never replaced. */
bool file_write(const char *path, const void *data, size_t size, GError **error);

/* Removes a directory and all that it holds, following no link. */
void file_remove_tree(const char *path);
