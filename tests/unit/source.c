/* Pasting includes. The C preprocessor must make the same of the result as of the files. */
#include "user/source.h"

#include <stdio.h>

#include "base/file.h"

static const char *directory;

G_GNUC_PRINTF(2, 3) static void write_file(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *path = g_build_filename(directory, name, NULL);
    FILE *file = fopen(path, "w");
    g_assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static bool paste(GError **error)
{
    g_autofree char *path = g_build_filename(directory, "main.c", NULL);
    g_autoptr(GString) source = g_string_new(NULL);
    bool ok = source_append(source, path, NULL, error);
    write_file("pasted.c", "%s", source->str);
    return ok;
}

/* The words that are left, or NULL after an #error. */
static char *preprocess(const char *name, const char *option)
{
    const char *command[] = {"cpp", "-P", "-undef", "-nostdinc", option, name, NULL};
    g_autofree char *output = NULL;
    int status = 0;
    g_assert_true(g_spawn_sync(directory, (char **)command, NULL,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                               &output, NULL, &status, NULL));
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    return status == 0 ? g_strstrip(g_regex_replace_literal(spaces, output, -1, 0, " ", 0, NULL))
                       : NULL;
}

static void assert_pasted_faithfully(void)
{
    g_autoptr(GError) error = NULL;
    paste(&error);
    g_assert_no_error(error);
    g_autofree char *expected = preprocess("main.c", "-DYES");
    g_autofree char *found = preprocess("pasted.c", "-DYES");
    g_assert_true(expected && *expected);
    g_assert_cmpstr(found, ==, expected);
}

/* Each of 60 headers includes all the earlier ones. */
static void test_guarded_headers_count_once(void)
{
    g_autoptr(GString) includes = g_string_new(NULL);
    for (int i = 0; i < 60; i++) {
        g_autofree char *name = g_strdup_printf("h%d.h", i);
        g_autofree char *body = g_strdup_printf("%sheader%d __LINE__\n", includes->str, i);
        if (i % 4 == 0)
            write_file(name, "// Why\n#pragma once\n%s", body);
        else if (i % 4 == 1)
            write_file(name, "/* Why */\n#ifndef H%d\n#define H%d\n%s#endif // H\n\n", i, i, body);
        else if (i % 4 == 2)
            write_file(name, "#pragma once\n#if !defined( H%d )\n# define H%d 1\n%s#endif", i, i,
                       body);
        else
            write_file(name,
                       "#ifndef H%d\n#define H%d\n#ifdef _MSC_VER\n#pragma once\n#endif\n%s#endif",
                       i, i, body);
        g_string_append_printf(includes, "#include \"%s\"\n", name);
    }
    write_file("main.c", "#include \"h59.h\"\n%smain __LINE__", includes->str);
    assert_pasted_faithfully();
}

static void test_repeats_that_matter(void)
{
    static const char *const headers[] = {
        "#ifndef A\n#define A\nfirst\n#endif",
        "#pragma once\nfirst",
        "#ifdef NO\n#pragma once\n#endif\neach __LINE__",
        "#ifndef A\n#define A\nfirst\n#else\nlater\n#endif",
        "#ifndef A\n#define A\nfirst\n#endif\neach",
        "#ifndef A\n#define A\nfirst\n#undef A\n#endif",
    };
    write_file("b.h", "#ifndef B\n#define B\n#include \"a.h\"\n#endif");
    write_file("main.c", "#ifdef NO\n#include \"b.h\"\n#else\n#if NO\n#include \"a.h\"\n#endif\n"
                         "#include \"b.h\"\n#endif\none\n#include \"a.h\"\ntwo\n#undef A\n"
                         "#include \"b.h\"\n#include \"a.h\"\nthree __LINE__");
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        write_file("a.h", "%s", headers[i]);
        assert_pasted_faithfully();
    }
}

static void test_suppressed_header(void)
{
    write_file("a.h", "#ifndef A\n#define A\na\n#endif");
    write_file("b.h", "#ifndef B\n#define B\n#include \"a.h\"\nb\n#endif");
    write_file("main.c", "#define B\n#include \"b.h\"\n#include \"a.h\"");
    assert_pasted_faithfully();
    /* No one can know of an option when pasting, but the build must not go on without a.h. */
    write_file("main.c", "#include \"b.h\"\n#include \"a.h\"");
    assert_pasted_faithfully();
    g_assert_null(preprocess("pasted.c", "-DB"));
}

static void test_unguarded_headers_count_each_time(void)
{
    write_file("a.h", "a");
    g_autoptr(GString) includes = g_string_new(NULL);
    for (int i = 1; i < 1000; i++)
        g_string_append(includes, "#include \"a.h\"\n");
    write_file("main.c", "%s", includes->str);
    g_assert_true(paste(NULL));
    write_file("main.c", "%s#include \"a.h\"", includes->str);
    g_autoptr(GError) error = NULL;
    g_assert_false(paste(&error));
    g_assert_nonnull(strstr(error->message, "over 1000 includes"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *scratch = g_dir_make_tmp("clvet-source-XXXXXX", NULL);
    directory = scratch;
    g_test_add_func("/source/guarded-headers-count-once", test_guarded_headers_count_once);
    g_test_add_func("/source/repeats-that-matter", test_repeats_that_matter);
    g_test_add_func("/source/suppressed-header", test_suppressed_header);
    g_test_add_func("/source/unguarded-headers-count-each-time",
                    test_unguarded_headers_count_each_time);
    int status = g_test_run();
    file_remove_tree(scratch);
    return status;
}
