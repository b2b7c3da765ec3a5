/* Each function feeds any bytes to one reader, asserts what must hold whether it accepts them or
 * not, and returns whether it did. The fuzzers and tests/unit/readers.c share them. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "render/comparison_view.h"
#include "render/export.h"
#include "render/ranking_view.h"
#include "render/report_view.h"
#include "report/report_json.h"
#include "suite/suite.h"
#include "user/kernel_case.h"
#include "user/source.h"
#include "user/starter.h"

/* A suite's input is its JSON, then this line, then the text of kernel.cl. */
#define SOURCE_MARK "\n--- kernel.cl\n"

static inline void check_refusal(bool accepted, const GError *error)
{
    g_assert(accepted == !error);
    g_assert(accepted || (g_error_matches(error, CLVET_ERROR, ERROR_INPUT) && *error->message));
}

static inline bool try_npy(const void *data, size_t size)
{
    g_autoptr(GBytes) file = g_bytes_new_static(data, size);
    g_autoptr(GError) error = NULL;
    g_auto(Array) array = {0};
    bool accepted = npy_parse(file, &array, &error);
    check_refusal(accepted, error);
    if (!accepted)
        return false;
    g_assert(array.data->size == shape_count(&array.shape) * element_size(array.type));
    g_autoptr(GBytes) written = npy_format(&array);
    g_auto(Array) again = {0};
    g_assert_true(npy_parse(written, &again, NULL));
    g_assert(again.type == array.type && again.shape.axes == array.shape.axes);
    g_assert_cmpmem(again.shape.size, sizeof again.shape.size, array.shape.size,
                    sizeof array.shape.size);
    g_assert_cmpmem(again.data->data, again.data->size, array.data->data, array.data->size);
    return true;
}

/* Takes the text. */
static inline void check_printable(char *text)
{
    g_assert(g_utf8_validate(text, -1, NULL) && !strchr(text, '\033'));
    g_free(text);
}

/* Whatever the reader accepts must be safe to compare, rank, print and write again. */
static inline void collect_element(const cJSON *element, void *array)
{
    cJSON_AddItemToArray(array, cJSON_Duplicate(element, true));
}

/* When streamed, each element has cJSON's whole limit to itself. */
static inline bool may_nest_too_deep(const char *text, size_t size)
{
    size_t openings = 0;
    for (size_t i = 0; i < size; i++)
        openings += text[i] == '[' || text[i] == '{';
    return openings > CJSON_NESTING_LIMIT;
}

/* Streaming gives all that cJSON finds in the whole text, and nothing else. */
static inline void check_streaming(const char *text, size_t size)
{
    g_autoptr(cJSON) elements = cJSON_CreateArray();
    JsonStream stream = {"results", collect_element, elements};
    g_autoptr(cJSON) streamed = json_parse_streaming(text, size, "", &stream, NULL);
    g_autoptr(cJSON) whole = json_parse(text, size, "", NULL);
    g_assert(!whole == !streamed || (streamed && may_nest_too_deep(text, size)));
    if (!whole)
        return;
    cJSON *results = cJSON_GetObjectItemCaseSensitive(streamed, "results");
    if (cJSON_IsArray(results)) {
        g_assert(!results->child);
        results->child = g_steal_pointer(&elements->child);
    }
    g_autofree char *expected = json_print(whole);
    g_autofree char *found = json_print(streamed);
    g_assert_cmpstr(found, ==, expected);
}

static inline bool try_report(const void *data, size_t size)
{
    const char *text = size > 0 ? data : "";
    check_streaming(text, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = report_parse(text, size, "report", &error);
    check_refusal(report != NULL, error);
    if (!report)
        return false;
    /* Writing repairs text that is not UTF-8, which can make two ids equal. */
    g_autoptr(cJSON) written = report_to_json(report);
    g_autofree char *printed = json_print_lines(written);
    g_autoptr(Report) again = g_utf8_validate_len(text, size, NULL)
                                  ? report_parse(printed, strlen(printed), "again", NULL)
                                  : report_parse(text, size, "again", NULL);
    g_assert(again && again->results->len == report->results->len);

    g_autoptr(Document) document = document_new();
    view_whole_report(document, report, "report");
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    g_ptr_array_add(both, report);
    g_ptr_array_add(both, again);
    g_autoptr(Ranking) ranking = ranking_new(both, (char *[]){"report", "again"}, NULL);
    view_ranking(document, ranking);
    g_autoptr(Comparison) comparison =
        comparison_new(report, again, &(CompareOptions){DEFAULT_THRESHOLD_PERCENT, NULL}, NULL);
    if (comparison)
        view_comparison(document, comparison, "again");
    check_printable(document_to_text(document, false));
    check_printable(document_to_markdown(document));
    check_printable(document_to_html(document));
    check_printable(report_to_bencher(report));
    check_printable(report_to_junit(report));
    check_printable(report_to_csv(report));
    return true;
}

static char *scratch_directory;

static inline void remove_scratch_directory(void)
{
    file_remove_tree(scratch_directory);
}

static inline char *write_scratch_file(const char *name, const void *data, size_t size)
{
    char *path = g_build_filename(scratch_directory, name, NULL);
    FILE *file = fopen(path, "wb");
    g_assert_true(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

/* With the files that the seeds name. */
static inline void make_scratch_directory(void)
{
    static const char header[] = "#pragma once\n#include \"kernel.cl\"\ntypedef float real;\n";
    scratch_directory = g_dir_make_tmp("clvet-fuzz-XXXXXX", NULL);
    g_assert_true(scratch_directory && atexit(remove_scratch_directory) == 0);
    g_auto(Array) array = {ELEMENT_F32, {2, {2, 4}}, blob_new(8 * sizeof(float))};
    g_autoptr(GBytes) npy = npy_format(&array);
    g_free(write_scratch_file("a.npy", g_bytes_get_data(npy, NULL), g_bytes_get_size(npy)));
    g_free(write_scratch_file("a.raw", array.data->data, array.data->size));
    g_free(write_scratch_file("a.h", header, strlen(header)));
}

/* Whether the text could name a file outside the scratch directory. */
static inline bool may_stray(const char *text)
{
    return strstr(text, "..") || strstr(text, "\"/") || strstr(text, "</") || strstr(text, "\\/") ||
           strstr(text, "\\u002");
}

static inline void try_kernel_job(const SuiteCase *spec)
{
    enum { MOST_BYTES = 1 << 14 };
    const KernelCase *kernel = spec->params;
    for (guint i = 0; i < kernel->buffers->len; i++)
        if (user_buffer_bytes(kernel->buffers->pdata[i]) > MOST_BYTES)
            return;
    const Workload *workload = spec->workload;
    void *state = workload->prepare(spec->params, &(Inputs){0}, NULL);
    g_autoptr(GPtrArray) expectations =
        g_ptr_array_new_with_free_func((GDestroyNotify)expectation_free);
    workload->expect_like(spec->params, NULL, expectations);
    const Device device = {.max_allocation = 1 << 30, .constant_memory = 1 << 16};
    g_autoptr(Job) job = job_new(&device);
    JobRequest request = {.config = &g_array_index(spec->configs, Config, spec->configs->len - 1)};
    if (workload->make_job(state, &request, job, NULL)) {
        g_assert(job->checks->len == expectations->len && job->work > 0);
        for (guint i = 0; i < job->checks->len; i++)
            g_assert(g_array_index(job->checks, JobCheck, i).size ==
                     expectation_bytes(expectations->pdata[i]));
    }
    workload->free_state(state);
}

static inline void try_starter(const char *path)
{
    g_autoptr(GString) source = g_string_new(NULL);
    if (!source_append(source, path, NULL, NULL))
        return;
    g_autoptr(Program) program = program_scan(source->str);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *suite =
        starter_suite(program, (char *[]){"kernel.cl", NULL}, NULL, NULL, notes, NULL);
    g_autoptr(cJSON) json = suite ? json_parse(suite, strlen(suite), "starter", NULL) : NULL;
    g_assert(!suite == !json);
}

static inline bool try_suite(const void *data, size_t size)
{
    g_autofree char *text = g_strndup(size > 0 ? data : "", size);
    if (may_stray(text))
        return false;
    if (!scratch_directory)
        make_scratch_directory();
    const char *mark = strstr(text, SOURCE_MARK);
    const char *source = mark ? mark + strlen(SOURCE_MARK) : "";
    g_autofree char *source_path = write_scratch_file("kernel.cl", source, strlen(source));
    g_autofree char *path =
        write_scratch_file("suite.json", text, mark ? (size_t)(mark - text) : size);
    try_starter(source_path);

    g_autoptr(GError) error = NULL;
    g_autoptr(Suite) suite = suite_load(path, &(Selection){0}, &error);
    check_refusal(suite != NULL, error);
    guint configurations = 0;
    for (guint i = 0; suite && i < suite->cases->len; i++) {
        const SuiteCase *spec = suite->cases->pdata[i];
        g_assert(spec->configs->len > 0 && spec->parts->len > 0);
        configurations += spec->configs->len;
        if (strcmp(spec->workload->name, "kernel") == 0)
            try_kernel_job(spec);
    }
    g_assert(configurations <= MAX_CONFIGURATIONS);
    return suite != NULL;
}
