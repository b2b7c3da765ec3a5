/* clvet init */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/print.h"
#include "user/source.h"
#include "user/starter.h"

static char *real_directory(const char *path)
{
    g_autofree char *directory = g_path_get_dirname(path);
    char *real = realpath(directory, NULL);
    return real ? real : g_canonicalize_filename(directory, NULL);
}

/* The path of a source, or of a directory of them, from the suite's directory. */
static char *relative_source(const char *source, const char *suite)
{
    g_autofree char *from = real_directory(suite);
    g_autofree char *to = real_directory(source);
    g_auto(GStrv) from_parts = g_strsplit(from + 1, "/", -1);
    g_auto(GStrv) to_parts = g_strsplit(to + 1, "/", -1);
    size_t shared = 0;
    while (from_parts[shared] && g_strcmp0(from_parts[shared], to_parts[shared]) == 0)
        shared++;
    GString *path = g_string_new(NULL);
    for (char **part = from_parts + shared; *part; part++)
        g_string_append(path, "../");
    for (char **part = to_parts + shared; *part; part++)
        g_string_append_printf(path, "%s/", *part);
    g_autofree char *name = g_path_get_basename(source);
    return g_string_free(g_string_append(path, name), FALSE);
}

static void make_relative(char **paths, const char *suite)
{
    for (; paths && *paths; paths++) {
        g_autofree char *given = *paths;
        /* This drops a directory's last slash or dot. */
        g_autofree char *plain = g_canonicalize_filename(given, NULL);
        *paths = relative_source(plain, suite);
    }
}

static char *default_output(const char *source)
{
    size_t stem = strlen(source) - (g_str_has_suffix(source, ".cl") ? strlen(".cl") : 0);
    return g_strdup_printf("%.*s.json", (int)stem, source);
}

static void show_outcome(const char *path, const GPtrArray *notes)
{
    g_autoptr(Document) document = document_new();
    document_add(document, SECTION_TEXT, TONE_PLAIN,
                 "Wrote %s. Its sizes and values are guesses: check them, then run", path);
    g_autofree char *word = text_shell_path(path);
    document_add(document, SECTION_CODE, TONE_PLAIN, "clvet run %s", word);
    document_add(document, SECTION_TEXT, TONE_PLAIN,
                 "Outputs start with values, as a kernel may read or skip some. Where it should "
                 "write them all, delete their \"random\", and an unwritten one will fail.");
    for (guint i = 0; i < notes->len; i++)
        document_add(document, SECTION_TEXT, TONE_UNSURE, "%s.", (const char *)notes->pdata[i]);
    print_document(document);
}

static ExitCode init(char **argv, GError **error)
{
    g_autofree char *path = NULL;
    g_autofree char *kernel = NULL;
    g_auto(GStrv) directories = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path,
         "Write the suite here (default: KERNEL.json, beside the last source)", "SUITE.json"},
        {"kernel", 0, 0, G_OPTION_ARG_FILENAME, &kernel, "Only this kernel of the file", "NAME"},
        {"include-directory", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &directories,
         "Look for included files here too; repeatable", "DIR"},
        {0},
    };
    g_auto(GStrv) operands = cli_parse(&init_command, cli_options(options), argv, error);
    if (!operands)
        return EXIT_BAD_INPUT;
    g_autoptr(GString) source = g_string_new(NULL);
    for (char **file = operands; *file; file++)
        if (!source_append(source, *file, directories, error))
            return EXIT_BAD_INPUT;
    path = path ? path : default_output(operands[g_strv_length(operands) - 1]);
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        fail(error, ERROR_INPUT, "%s exists already; remove it, or choose a file with -o", path);
        return EXIT_BAD_INPUT;
    }
    g_autoptr(Program) program = program_scan(source->str);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    source_note_missing(source->str, notes);
    make_relative(operands, path);
    make_relative(directories, path);
    g_autofree char *suite = starter_suite(program, operands, directories, kernel, notes, error);
    if (!suite || !file_claim(path, error) || !file_write(path, suite, strlen(suite), error))
        return EXIT_BAD_INPUT;
    show_outcome(path, notes);
    return EXIT_PASSED;
}

const Command init_command = {
    .name = "init",
    .operands = "KERNEL.cl...",
    .least_operands = 1,
    .most_operands = G_MAXINT,
    .summary = "Write a starter suite for your own kernels, from their signatures",
    .examples = "  clvet init blur.cl\n"
                "  clvet init kernels/filters.cl --kernel sharpen -I include -o sharpen.json\n",
    .run = init,
};
