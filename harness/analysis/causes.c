#include "analysis/causes.h"

#include <math.h>

#include "report/timing.h"

bool row_is_notable(const Row *row)
{
    return row->change != CHANGE_NONE ||
           (row->speed.verdict != SPEED_NOT_COMPARED && row->speed.verdict != SPEED_SAME);
}

const char *row_what(const Row *row)
{
    bool by_speed = row->change == CHANGE_NONE && row->speed.verdict != SPEED_NOT_COMPARED;
    return by_speed ? speed_verdict_names[row->speed.verdict] : change_names[row->change];
}

static char *subject_of(const Row *row)
{
    const Result *result = row_result(row);
    if (!row->new_device)
        return g_strdup("the device");
    return result->unit ? g_strdup_printf("%s (%s)", result->workload, result->variant)
                        : g_strdup(result->workload);
}

static void cause_free(void *pointer)
{
    Cause *cause = pointer;
    g_free(cause->subject);
    g_ptr_array_unref(cause->rows);
    g_free(cause);
}

static double size_of_change(const Row *row)
{
    return row->speed.ratio > 0 ? fabs(log(row->speed.ratio)) : 0;
}

static int compare_sizes(const void *left, const void *right)
{
    double a = size_of_change(*(const Row *const *)left);
    double b = size_of_change(*(const Row *const *)right);
    return compare_doubles(&b, &a);
}

/* A failure of something that the old side never ran breaks no program that worked. */
static bool is_new_ground(const Row *row)
{
    return row->change == CHANGE_NEWLY_FAILING && (!row->old || row->old->status == STATUS_SKIP);
}

static int compare_causes(const void *left, const void *right)
{
    const Cause *a = *(const Cause *const *)left;
    const Cause *b = *(const Cause *const *)right;
    const Row *first = a->rows->pdata[0];
    const Row *second = b->rows->pdata[0];
    if (a->fails != b->fails || a->blocks != b->blocks)
        return 2 * (b->fails - a->fails) + b->blocks - a->blocks;
    if (is_new_ground(first) != is_new_ground(second))
        return is_new_ground(first) - is_new_ground(second);
    if (first->change != second->change)
        return (int)first->change - (int)second->change;
    if (first->speed.verdict != second->speed.verdict)
        return (int)first->speed.verdict - (int)second->speed.verdict;
    return compare_sizes(&first, &second);
}

GPtrArray *find_causes(const Comparison *comparison)
{
    GPtrArray *causes = g_ptr_array_new_with_free_func(cause_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < comparison->rows->len; i++) {
        const Row *row = &g_array_index(comparison->rows, Row, i);
        if (!row_is_notable(row))
            continue;
        g_autofree char *subject = subject_of(row);
        char *key = g_strdup_printf("%p %s %d %d %s", (const void *)row_device(row), row_what(row),
                                    row_blocks_gate(row), is_new_ground(row), subject);
        Cause *cause = g_hash_table_lookup(by_key, key);
        if (!cause) {
            cause = g_new(Cause, 1);
            *cause = (Cause){row_what(row), g_steal_pointer(&subject), row_fails_gate(row),
                             row_blocks_gate(row), g_ptr_array_new()};
            g_ptr_array_add(causes, cause);
        }
        g_hash_table_insert(by_key, key, cause);
        g_ptr_array_add(cause->rows, (void *)row);
    }
    for (guint i = 0; i < causes->len; i++)
        g_ptr_array_sort(((Cause *)causes->pdata[i])->rows, compare_sizes);
    g_ptr_array_sort(causes, compare_causes);
    return causes;
}
