#include "user/source.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "user/guards.h"

enum { MAX_PASTED_FILES = 1000, MAX_INCLUDE_DEPTH = 64 };

typedef struct {
    GString *source;
    char **directories;
    GPtrArray *open;    /* The real paths of the files being pasted, outermost first. */
    GHashTable *guards; /* From the real path of each guarded file so far to its guard's macro. */
    Macros macros;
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

#define NOT_FOUND " is not beside this file, nor in include_directories"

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
    g_string_append_printf(paster->source, "#error \"%s\"" NOT_FOUND "\n", name);
    return true;
}

/* `bare` is the text without comments. If `guarded`, its first #if is an include guard. `once` is
 * the macro that stands for its `#pragma once`, if it has one. */
static bool paste_lines(Paster *paster, const char *path, const char *text, const char *bare,
                        bool guarded, const char *once, GError **error)
{
    GString *source = paster->source;
    int number = 1;
    bool has_marks = false;
    mark_line(source, path, number);
    for (size_t start = 0, length = 0; text[start]; start += length) {
        length = strcspn(bare + start, "\n");
        g_autofree char *line = g_strndup(bare + start, length);
        length += bare[start + length] == '\n';
        for (size_t i = 0; i < length; i++)
            number += text[start + i] == '\n';
        macros_follow(&paster->macros, line, guarded);
        guarded = guarded && !opens_branch(line);

        const char *operand = directive(line, "include");
        bool replaced = operand || is_pragma_once(line);
        if (operand) {
            if (!paste_include(paster, operand, path, error))
                return false;
        } else if (replaced) {
            g_string_append_printf(source, "#define %s\n", once);
            macros_define(&paster->macros, once);
        } else {
            g_string_append_len(source, text + start, (gssize)length);
        }
        /* A mark in a branch that is not taken has no effect, so each branch's end needs one. */
        has_marks |= replaced;
        if (replaced || (has_marks && (directive(line, "endif") || switches_branch(line))))
            mark_line(source, path, number);
    }
    return true;
}

static bool paste_text(Paster *paster, const char *path, const char *real, const char *text,
                       GError **error)
{
    g_autofree char *bare = source_without_comments(text);
    Guard guard = guard_find(bare);
    g_autofree char *once = NULL;
    if (guard.once) {
        g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
        once = g_strconcat("ONCE_", hash, NULL);
        g_string_append_printf(paster->source, "#ifndef %s\n", once);
    }
    /* A guard that is defined already hides the includes within it, like any other branch. */
    bool guarded = guard.macro && !macros_surely_define(&paster->macros, guard.macro);
    if (guard.macro || once)
        g_hash_table_insert(paster->guards, g_strdup(real),
                            guard.macro ? guard.macro : g_strdup(once));
    bool ok = paste_lines(paster, path, text, bare, guarded, once, error);
    g_string_append(paster->source, once ? "\n#endif\n" : "\n");
    return ok;
}

static bool check_size(const Paster *paster, const char *path, size_t more, GError **error)
{
    return paster->source->len + more <= MAX_SOURCE_BYTES ||
           fail(error, ERROR_INPUT, "%s: with its includes, the source is over %d MiB", path,
                MAX_SOURCE_BYTES >> 20);
}

static bool paste_file(Paster *paster, const char *path, GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    if (!real)
        real = g_strdup(path);
    /* A file that includes itself must have a guard, which would leave nothing of it. */
    if (g_ptr_array_find_with_equal_func(paster->open, real, g_str_equal, NULL))
        return true;
    const char *guard = g_hash_table_lookup(paster->guards, real);
    if (guard && macros_surely_define(&paster->macros, guard)) {
        /* Unless a build option defines the guard of the header that included this one first. */
        g_string_append_printf(
            paster->source,
            "#ifndef %s\n#error clvet left out this repeat; include it earlier\n#endif\n", guard);
        return check_size(paster, path, 0, error);
    }
    paster->files += !guard;
    if (paster->files > MAX_PASTED_FILES || paster->open->len >= MAX_INCLUDE_DEPTH)
        return fail(error, ERROR_INPUT, "%s: over %d includes, or nested over %d deep", path,
                    MAX_PASTED_FILES, MAX_INCLUDE_DEPTH);
    g_autofree char *text = read_text(path, error);
    if (!text || !check_size(paster, path, strlen(text), error))
        return false;
    g_ptr_array_add(paster->open, real);
    bool ok = paste_text(paster, path, real, text, error);
    g_ptr_array_remove_index(paster->open, paster->open->len - 1);
    return ok;
}

bool source_append(GString *source, const char *path, char **directories, GError **error)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GHashTable) guards = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Paster paster = {source, directories, open, guards, macros_new(), 0};
    bool ok = paste_file(&paster, path, error);
    macros_clear(&paster.macros);
    return ok;
}

void source_note_missing(const char *text, GPtrArray *notes)
{
    g_autoptr(GRegex) pattern = g_regex_new("#error (\".*\")" NOT_FOUND, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_ptr_array_add(notes, g_strdup_printf("%s was not found; if the kernel needs it, start "
                                               "again with -I and its directory",
                                               name));
    }
}
