#include "user/source.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "user/expression.h"

enum { MAX_PASTED_FILES = 1000, MAX_INCLUDE_DEPTH = 64 };

typedef struct {
    GString *source;
    char **directories;
    GPtrArray *open; /* The real paths of the files being pasted, outermost first. */
    int files;
} Paster;

/* The length of the comment or continued line's end that starts at `at`, or 0. */
static size_t blank_length(const char *at)
{
    if (at[0] == '\\' && at[1] == '\n')
        return 2;
    if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
        return 0;
    const char *end = at + 2;
    if (at[1] == '/') {
        while (*end && (*end != '\n' || end[-1] == '\\'))
            end++;
        return (size_t)(end - at);
    }
    while (*end && (end[0] != '*' || end[1] != '/'))
        end++;
    return (size_t)(end - at) + (*end ? 2 : 0);
}

char *source_without_comments(const char *text)
{
    char *copy = g_strdup(text);
    char quote = 0;
    for (char *at = copy; *at; at++) {
        size_t length = quote ? 0 : blank_length(at);
        if (length > 0) {
            memset(at, ' ', length);
            at += length - 1;
        } else if (quote && at[0] == '\\' && at[1]) {
            at++;
        } else if (*at == quote || *at == '\n') {
            quote = 0;
        } else if (!quote && (*at == '"' || *at == '\'')) {
            quote = *at;
        }
    }
    return copy;
}

/* With plain line ends, the last line's included. */
static char *read_text(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = file_read_text(path, MAX_SOURCE_BYTES, error);
    if (!bytes)
        return NULL;
    const char *start = g_bytes_get_data(bytes, NULL);
    if (strlen(start) != g_bytes_get_size(bytes)) {
        fail(error, ERROR_INPUT, "%s: not text in UTF-8 (is it a binary?)", path);
        return NULL;
    }
    g_auto(GStrv) lines = g_strsplit(start, "\r\n", 0);
    g_autofree char *joined = g_strdelimit(g_strjoinv("\n", lines), "\r", '\n');
    g_autofree char *ended = g_strconcat(joined, g_str_has_suffix(joined, "\n") ? "" : "\n", NULL);
    return g_utf8_make_valid(ended, -1);
}

/* What follows `#word` in the line, or NULL if it is no such directive. */
static const char *directive(const char *line, const char *word)
{
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (strspn(line, IDENTIFIER_CHARACTERS) != strlen(word) || !g_str_has_prefix(line, word))
        return NULL;
    return line + strlen(word) + strspn(line + strlen(word), " \t");
}

/* Only the base name, so that the text is the same wherever the files lie. */
static void mark_line(GString *source, const char *path, int line)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_string_append_printf(source, "#line %d \"%s\"\n", line, g_strdelimit(name, "\"\\\n\r", '_'));
}

static char *find_include(const Paster *paster, const char *name, const char *includer)
{
    g_autofree char *beside = g_path_get_dirname(includer);
    char **next = paster->directories;
    for (const char *directory = beside; directory; directory = next ? *next++ : NULL) {
        g_autofree char *path = file_resolve(directory, name);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool paste_file(Paster *paster, const char *path, GError **error);

static bool paste_include(Paster *paster, const char *operand, const char *includer, GError **error)
{
    if (*operand != '"' && *operand != '<') {
        g_string_append(paster->source, "#error clvet needs a file name after include\n");
        return true;
    }
    g_autofree char *name = g_strndup(operand + 1, strcspn(operand + 1, "\">"));
    g_autofree char *path = find_include(paster, name, includer);
    /* A build often makes a header that is empty. */
    GStatBuf status;
    if (path)
        return (g_stat(path, &status) == 0 && status.st_size == 0) ||
               paste_file(paster, path, error);
    g_string_append_printf(paster->source,
                           "#error \"%s\" is not beside this file, nor in include_directories\n",
                           name);
    return true;
}

static bool paste_lines(Paster *paster, const char *path, const char *text, GError **error)
{
    GString *source = paster->source;
    g_autofree char *bare = source_without_comments(text);
    int number = 1;
    bool has_included = false;
    bool once = false;
    mark_line(source, path, number);
    for (size_t start = 0, length = 0; text[start]; start += length) {
        length = strcspn(bare + start, "\n");
        g_autofree char *line = g_strndup(bare + start, length);
        length += bare[start + length] == '\n';
        for (size_t i = 0; i < length; i++)
            number += text[start + i] == '\n';

        const char *operand = directive(line, "include");
        const char *pragma = directive(line, "pragma");
        if (operand) {
            if (!paste_include(paster, operand, path, error))
                return false;
            has_included = true;
        } else if (pragma && g_str_has_prefix(pragma, "once") && !once) {
            g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
            g_string_append_printf(source, "#ifndef ONCE_%s\n#define ONCE_%s\n", hash, hash);
            mark_line(source, path, number);
            once = true;
        } else {
            g_string_append_len(source, text + start, (gssize)length);
        }
        /* A mark in a branch that is not taken has no effect, so each branch's end needs one. */
        if (operand || (has_included && (directive(line, "endif") || directive(line, "else") ||
                                         directive(line, "elif"))))
            mark_line(source, path, number);
    }
    g_string_append(source, once ? "\n#endif\n" : "\n");
    return true;
}

static bool paste_file(Paster *paster, const char *path, GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    /* A file that includes itself must have a guard, which would leave nothing of it. */
    if (real && g_ptr_array_find_with_equal_func(paster->open, real, g_str_equal, NULL))
        return true;
    if (++paster->files > MAX_PASTED_FILES || paster->open->len >= MAX_INCLUDE_DEPTH)
        return fail(error, ERROR_INPUT, "%s: over %d includes, or nested over %d deep", path,
                    MAX_PASTED_FILES, MAX_INCLUDE_DEPTH);
    g_autofree char *text = read_text(path, error);
    if (!text)
        return false;
    if (paster->source->len + strlen(text) > MAX_SOURCE_BYTES)
        return fail(error, ERROR_INPUT, "%s: with its includes, the source is over %d MiB", path,
                    MAX_SOURCE_BYTES >> 20);
    g_ptr_array_add(paster->open, real);
    bool ok = paste_lines(paster, path, text, error);
    g_ptr_array_remove_index(paster->open, paster->open->len - 1);
    return ok;
}

bool source_append(GString *source, const char *path, char **directories, GError **error)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    return paste_file(&(Paster){source, directories, open, 0}, path, error);
}
