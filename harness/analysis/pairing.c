#include "analysis/pairing.h"

#include <string.h>

#include "base/text.h"

typedef bool Likeness(const Device *old, const Device *new);

typedef struct {
    GPtrArray *old; /* The devices that have no partner yet, as is `new`. */
    GPtrArray *new;
    GHashTable *partners;
} Pairing;

bool reports_are_paired(const Report *old, const Report *new)
{
    /* One side's report, given twice, did not alternate with itself. */
    return old->pairing && g_strcmp0(old->pairing, new->pairing) == 0 &&
           g_strcmp0(old->side, new->side) != 0;
}

static bool same_type(const Device *old, const Device *new)
{
    return old->type == new->type;
}

static bool same_kind(const Device *old, const Device *new)
{
    return same_type(old, new) && strcmp(old->platform, new->platform) == 0;
}

static bool same_name(const Device *old, const Device *new)
{
    return same_kind(old, new) && strcmp(old->name, new->name) == 0;
}

static bool same_slot_anywhere(const Device *old, const Device *new)
{
    return old->pci_address && g_strcmp0(old->pci_address, new->pci_address) == 0;
}

static bool same_slot(const Device *old, const Device *new)
{
    return same_kind(old, new) && same_slot_anywhere(old, new);
}

static bool same_name_anywhere(const Device *old, const Device *new)
{
    return same_type(old, new) && strcmp(old->name, new->name) == 0;
}

static bool same_name_and_driver(const Device *old, const Device *new)
{
    return same_name(old, new) && strcmp(old->driver_version, new->driver_version) == 0;
}

/* Identical cards differ only in the number that ends their ids. */
static bool same_name_and_id(const Device *old, const Device *new)
{
    return same_name(old, new) && strcmp(old->id, new->id) == 0;
}

static bool alternated(const Device *old, const Device *new)
{
    return g_strcmp0(old->partner, new->id) == 0;
}

static void join(Pairing *pairing, Device *old, Device *new)
{
    g_hash_table_insert(pairing->partners, old, new);
    g_ptr_array_remove(pairing->old, old);
    g_ptr_array_remove(pairing->new, new);
}

/* Joins the devices that are like each other and like no third. */
static void join_alike(Pairing *pairing, Likeness *alike)
{
    for (guint i = pairing->old->len; i-- > 0;) {
        Device *old = pairing->old->pdata[i];
        Device *match = NULL;
        int links = 0;
        for (guint j = 0; j < pairing->new->len; j++) {
            if (alike(old, pairing->new->pdata[j])) {
                match = pairing->new->pdata[j];
                links++;
            }
        }
        for (guint j = 0; match && j < pairing->old->len; j++)
            links += j != i && alike(pairing->old->pdata[j], match);
        if (links == 1)
            join(pairing, old, match);
    }
}

static Device *find_by_id(const GPtrArray *devices, const char *id, const char *where,
                          GError **error)
{
    g_autofree const char **ids = g_new0(const char *, devices->len + 1);
    for (guint i = 0; i < devices->len; i++)
        ids[i] = ((const Device *)devices->pdata[i])->id;
    int index = choice_parse(id, ids, where, error);
    return index < 0 ? NULL : devices->pdata[index];
}

static bool join_as_told(Pairing *pairing, const char *pair, GError **error)
{
    g_auto(GStrv) ids = g_strsplit(pair, "=", 2);
    if (g_strv_length(ids) != 2)
        return fail(error, ERROR_INPUT, "--pair: expected OLD-ID=NEW-ID, not \"%s\"", pair);
    Device *old = find_by_id(pairing->old, ids[0], "--pair, the old device", error);
    Device *new = old ? find_by_id(pairing->new, ids[1], "--pair, the new device", error) : NULL;
    if (new)
        join(pairing, old, new);
    return new != NULL;
}

static bool check_none_alike(const Pairing *pairing, Likeness *alike, GError **error)
{
    for (guint i = 0; i < pairing->old->len; i++) {
        for (guint j = 0; j < pairing->new->len; j++) {
            const Device *old = pairing->old->pdata[i];
            const Device *new = pairing->new->pdata[j];
            g_autofree char *pair = g_strjoin("=", old->id, new->id, NULL);
            g_autofree char *word = text_shell_word(pair);
            if (alike(old, new))
                return fail(
                    error, ERROR_INPUT,
                    "it is ambiguous which devices are the same: the old \"%s\" (driver %s) "
                    "may be the new \"%s\" (driver %s), but others fit too. Pair them by "
                    "id, such as: --pair %s",
                    old->name, old->driver_version, new->name, new->driver_version, word);
        }
    }
    return true;
}

GPtrArray *pair_devices(const Report *old, const Report *new, PairingHints hints, GError **error)
{
    /* A name that is one of a kind outweighs a slot, since cards move and buses are renumbered. It
     * comes again for what is left. The last two are for a platform that was renamed. */
    static Likeness *const surest_first[] = {
        same_name,        same_slot, same_name_and_driver, same_name,
        same_name_and_id, same_kind, same_slot_anywhere,   same_name_anywhere};
    g_autoptr(GPtrArray) old_devices = g_ptr_array_new();
    g_autoptr(GPtrArray) new_devices = g_ptr_array_new();
    g_autoptr(GHashTable) partners = g_hash_table_new(NULL, NULL);
    g_ptr_array_extend(old_devices, old->devices, NULL, NULL);
    g_ptr_array_extend(new_devices, new->devices, NULL, NULL);
    Pairing pairing = {old_devices, new_devices, partners};

    for (char **pair = hints.pairs; pair && *pair; pair++)
        if (!join_as_told(&pairing, *pair, error))
            return NULL;
    if (reports_are_paired(old, new))
        join_alike(&pairing, alternated);
    for (size_t i = 0; i < G_N_ELEMENTS(surest_first); i++)
        join_alike(&pairing, surest_first[i]);
    if (hints.any_platform)
        join_alike(&pairing, same_type);
    if (!check_none_alike(&pairing, hints.any_platform ? same_type : same_kind, error))
        return NULL;

    GPtrArray *result = g_ptr_array_new();
    for (guint i = 0; i < old->devices->len; i++)
        g_ptr_array_add(result, g_hash_table_lookup(partners, old->devices->pdata[i]));
    return result;
}
