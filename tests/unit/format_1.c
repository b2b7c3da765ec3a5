/* A report of format 1, with every key and status, loses nothing in being read. */
#include "report/report_json.h"

/* `now` may have further keys. */
static void check_holds(const cJSON *now, const cJSON *stored, const char *path)
{
    if (!stored->child) {
        if (!cJSON_Compare(now, stored, true))
            g_error("%s is lost or changed", path);
        return;
    }
    int index = 0;
    const cJSON *part = NULL;
    cJSON_ArrayForEach(part, stored) {
        g_autofree char *place = part->string ? g_strdup_printf("%s.%s", path, part->string)
                                              : g_strdup_printf("%s[%d]", path, index);
        check_holds(part->string ? cJSON_GetObjectItem(now, part->string)
                                 : cJSON_GetArrayItem(now, index),
                    part, place);
        index++;
    }
}

static void test_report_opens_whole(void)
{
    const char *path = g_test_get_filename(G_TEST_DIST, "tests/format-1/report.json", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = report_read(path, &error);
    g_assert_no_error(error);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autoptr(cJSON) stored = cJSON_Parse(text);
    g_autoptr(cJSON) written = report_to_json(report);
    g_autofree char *printed = json_print(written);
    g_autoptr(cJSON) now = cJSON_Parse(printed);
    cJSON_DeleteItemFromObject(stored, "format");
    check_holds(now, stored, "$");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/format-1/report-opens-whole", test_report_opens_whole);
    return g_test_run();
}
