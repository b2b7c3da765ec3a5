#include "runner/save_expected.h"

#include "base/file.h"
#include "inputs/npy.h"
#include "runner/reference.h"

static const Trial *first_pass(const Run *run, const LoadedCase *loaded)
{
    for (guint i = 0; i < run->trials->len; i++) {
        const Trial *trial = run->trials->pdata[i];
        if (trial->loaded == loaded && trial_result(trial)->status == STATUS_PASS &&
            !config_lifts_accuracy(&trial->config, trial->target->device))
            return trial;
    }
    return NULL;
}

static bool write_output(const char *path, const Expectation *form, const void *output,
                         GError **error)
{
    g_auto(Array) array = {.type = form->type, .data = blob_copy(output, expectation_bytes(form))};
    for (size_t axis = G_N_ELEMENTS(form->shape); axis-- > 0;)
        if (form->shape[axis] > 0)
            array.shape.size[array.shape.axes++] = form->shape[axis];
    if (array.shape.axes == 0)
        array.shape = (Shape){1, {form->count}};
    g_autoptr(GBytes) file = npy_format(&array);
    return file_write(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error);
}

static bool save_case(Run *run, LoadedCase *loaded, const char *directory, GPtrArray *notes,
                      GError **error)
{
    const char *name = loaded->spec->name;
    const Trial *trial = first_pass(run, loaded);
    g_autoptr(GError) cause = NULL;
    g_autoptr(Opinion) opinion =
        trial ? opinion_ask(loaded, trial->target, &trial->config, run->options.timeout_s, &cause)
              : NULL;
    if (!trial) {
        g_ptr_array_add(notes, g_strdup_printf("Nothing saved for %s: no result passed.", name));
        return true;
    }
    if (!opinion)
        return fail(error, ERROR_INPUT, "--save-expected: %s: %s", name, cause->message);
    g_autofree char *device = target_title(trial->target);
    for (guint i = 0; i < opinion->outputs->len; i++) {
        const Expectation *form = opinion->expectations->pdata[i];
        g_autofree char *base = g_strjoin(".", name, form->name, "npy", NULL);
        g_autofree char *path = g_build_filename(directory, base, NULL);
        if (!write_output(path, form, opinion->outputs->pdata[i], error))
            return false;
        g_ptr_array_add(notes, g_strdup_printf("Saved %s, from %s.", path, device));
    }
    return true;
}

bool save_expected(Run *run, const char *directory, GPtrArray *notes, GError **error)
{
    for (guint i = 0; i < run->cases->len; i++) {
        LoadedCase *loaded = run->cases->pdata[i];
        if (loaded->spec->workload->expect_like && !save_case(run, loaded, directory, notes, error))
            return false;
        loaded_case_unload(loaded);
    }
    if (notes->len == 0)
        g_ptr_array_add(
            notes, g_strdup("Nothing saved: only the workload \"kernel\" takes expected files."));
    return true;
}
