#include "cli/choice.h"

#include <string.h>

#include "base/text.h"

static bool contains_folded(const char *text, const char *part)
{
    g_autofree char *folded_text = g_ascii_strdown(text, -1);
    g_autofree char *folded_part = g_ascii_strdown(part, -1);
    return strstr(folded_text, folded_part) != NULL;
}

static bool device_matches(const Device *device, const char *text)
{
    for (int type = 0; type < DEVICE_OTHER; type++)
        if (g_ascii_strcasecmp(text, device_type_names[type]) == 0)
            return (int)device->type == type;
    /* A whole id means that device, and not its twin "...#2". */
    if (g_str_has_prefix(device->id, text) && device->id[strlen(text)] == '#')
        return false;
    g_autofree char *names =
        g_strjoin("\n", device->name, device->id, device->platform,
                  device->driver ? device->driver : "", device->pci_address, NULL);
    return contains_folded(names, text);
}

bool device_is_wanted(const Device *device, char **texts)
{
    for (char **text = texts; text && *text; text++)
        if (device_matches(device, *text))
            return true;
    return !texts;
}

static bool check_matches(const GPtrArray *devices, const char *text, GError **error)
{
    g_autofree const char **names = g_new0(const char *, devices->len + 1);
    for (guint i = 0; i < devices->len; i++) {
        if (device_matches(devices->pdata[i], text))
            return true;
        names[i] = ((const Device *)devices->pdata[i])->name;
    }
    g_autofree char *suggestion = text_suggest_by_part(text, names);
    return fail(error, ERROR_INPUT, "--device \"%s\" matches no device; %s", text, suggestion);
}

GHashTable *choose_devices(const Report *old, const Report *new, char **texts, PairingHints hints,
                           GError **error)
{
    g_autoptr(GPtrArray) devices = g_ptr_array_new();
    g_ptr_array_extend(devices, new->devices, NULL, NULL);
    if (old)
        g_ptr_array_extend(devices, old->devices, NULL, NULL);
    for (char **text = texts; text && *text; text++)
        if (!check_matches(devices, *text, error))
            return NULL;

    GHashTable *chosen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < devices->len; i++)
        if (device_is_wanted(devices->pdata[i], texts))
            g_hash_table_add(chosen, devices->pdata[i]);
    /* An ambiguity matters only if it remains among those chosen, and is reported then. */
    g_autoptr(GPtrArray) partners = old ? pair_devices(old, new, hints, NULL) : NULL;
    for (guint i = 0; partners && i < partners->len; i++) {
        void *before = old->devices->pdata[i];
        void *after = partners->pdata[i];
        if (after &&
            (g_hash_table_contains(chosen, before) || g_hash_table_contains(chosen, after))) {
            g_hash_table_add(chosen, before);
            g_hash_table_add(chosen, after);
        }
    }
    return chosen;
}
