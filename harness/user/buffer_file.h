/* The .npy and raw files that give a user's buffer its contents or its right answer. */
#pragma once

#include "user/buffer.h"

/* Reads the file that the buffer's `key`, "file" or "expected", names. The buffer takes the file's
 * type and shape where it has none, and must otherwise agree with them. */
Blob *user_buffer_read_file(UserBuffer *buffer, const char *key, const char *directory,
                            const char *name, GError **error);
