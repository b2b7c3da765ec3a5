#include "workloads/stencil_layout.h"

#include <xxhash.h>

#include "job/job.h"

typedef struct {
    const StencilTable *table;
    BundleShape shape;
    GArray *items, *indices, *weights;
    GHashTable *blocks; /* From a block's GBytes to its place in `weights`, in vectors. */

    /* The bundle in the making. */
    uint32_t first_row, rows, columns;
    uint32_t *control_of; /* For each column. */
    uint32_t *column_of;  /* For each control; stale unless `control_of` agrees. */
} Builder;

typedef struct {
    uint32_t size;
    const uint32_t *controls;
    const float *weights;
} Row;

/* A column of the bundle's block. */
typedef struct {
    uint32_t control;
    size_t bytes;
    float *weights;
} Column;

static Row row_of(const StencilTable *table, uint32_t row)
{
    uint32_t offset = ((const uint32_t *)table->offsets->data)[row];
    return (Row){((const uint32_t *)table->sizes->data)[row],
                 (const uint32_t *)table->indices->data + offset,
                 (const float *)table->weights->data + offset};
}

static bool has_column(const Builder *builder, uint32_t control)
{
    uint32_t column = builder->column_of[control];
    return column < builder->columns && builder->control_of[column] == control;
}

/* A row joins if its controls are among the bundle's, or the bundle's are among its own. Bundles
 * then end where the cage's faces do, which is what makes their blocks repeat. */
static bool try_to_add(Builder *builder, Row row)
{
    uint32_t shared = 0;
    for (uint32_t i = 0; i < row.size; i++)
        shared += has_column(builder, row.controls[i]);
    if (shared < MIN(row.size, builder->columns))
        return false;
    for (uint32_t i = 0; i < row.size && shared < row.size; i++) {
        if (!has_column(builder, row.controls[i])) {
            builder->column_of[row.controls[i]] = builder->columns;
            builder->control_of[builder->columns++] = row.controls[i];
        }
    }
    builder->rows++;
    return true;
}

static int compare_columns(const void *one, const void *other)
{
    const Column *a = one;
    const Column *b = other;
    return memcmp(a->weights, b->weights, a->bytes);
}

static guint hash_block(const void *block)
{
    size_t size = 0;
    const void *data = g_bytes_get_data((GBytes *)block, &size);
    return (guint)XXH3_64bits(data, size);
}

/* Stores a block unless an equal one is there. Returns its place. */
static uint32_t store_block(Builder *builder, GBytes *block)
{
    void *place = NULL;
    if (g_hash_table_lookup_extended(builder->blocks, block, NULL, &place))
        return GPOINTER_TO_UINT(place);
    guint first = builder->weights->len;
    g_array_append_vals(builder->weights, g_bytes_get_data(block, NULL),
                        g_bytes_get_size(block) / g_array_get_element_size(builder->weights));
    g_hash_table_insert(builder->blocks, g_bytes_ref(block), GUINT_TO_POINTER(first));
    return first;
}

/* Stores the controls and the weights of a bundle for `items` work-items, and returns the weights'
 * place. Columns are sorted by their weights, so that the controls' numbering makes no difference.
 */
static uint32_t store_columns(Builder *builder, uint32_t items)
{
    size_t lanes = builder->shape.lanes;
    size_t height = items * lanes;
    g_autofree float *unsorted = g_new0(float, builder->columns *height);
    g_autofree Column *columns = g_new0(Column, builder->columns);
    for (uint32_t c = 0; c < builder->columns; c++)
        columns[c] =
            (Column){builder->control_of[c], height * sizeof(float), unsorted + c * height};
    for (uint32_t r = 0; r < builder->rows; r++) {
        Row row = row_of(builder->table, builder->first_row + r);
        size_t place = r % items * lanes + r / items;
        for (uint32_t i = 0; i < row.size; i++)
            unsorted[builder->column_of[row.controls[i]] * height + place] = row.weights[i];
    }
    qsort(columns, builder->columns, sizeof(Column), compare_columns);

    size_t bytes = builder->columns * height * sizeof(float);
    float *sorted = g_malloc(bytes);
    for (uint32_t c = 0; c < builder->columns; c++) {
        g_array_append_val(builder->indices, columns[c].control);
        memcpy(sorted + c * height, columns[c].weights, columns[c].bytes);
    }
    g_autoptr(GBytes) block = g_bytes_new_take(sorted, bytes);
    return store_block(builder, block);
}

static void add_bundle(Builder *builder)
{
    uint32_t most_rows = MIN(builder->shape.lanes * builder->shape.most_items,
                             builder->table->rows - builder->first_row);
    builder->rows = builder->columns = 0;
    while (builder->rows < most_rows &&
           try_to_add(builder, row_of(builder->table, builder->first_row + builder->rows)))
        continue;

    uint32_t items = divide_up(builder->rows, builder->shape.lanes);
    uint32_t first_index = builder->indices->len;
    uint32_t first_weight = store_columns(builder, items);
    for (uint32_t i = 0; i < items; i++) {
        StencilItem item = {.first_row = builder->first_row + i,
                            .first_index = first_index,
                            .first_weight = first_weight + i,
                            .columns = builder->columns,
                            .step = items,
                            .rows = divide_up(builder->rows - i, items)};
        g_array_append_val(builder->items, item);
    }
    builder->first_row += builder->rows;
}

static Blob *array_to_blob(GArray *array)
{
    Blob *blob = blob_copy(array->data, (size_t)array->len * g_array_get_element_size(array));
    g_array_unref(array);
    return blob;
}

StencilLayout *stencil_layout_new(const StencilTable *table, BundleShape shape)
{
    Builder builder = {
        .table = table,
        .shape = shape,
        .items = g_array_new(FALSE, FALSE, sizeof(StencilItem)),
        .indices = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .weights = g_array_new(FALSE, FALSE, shape.lanes * sizeof(float)),
        .blocks =
            g_hash_table_new_full(hash_block, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .control_of = g_new0(uint32_t, table->controls),
        .column_of = g_new0(uint32_t, table->controls),
    };
    while (builder.first_row < table->rows)
        add_bundle(&builder);
    g_hash_table_unref(builder.blocks);
    g_free(builder.control_of);
    g_free(builder.column_of);

    StencilLayout *layout = g_new(StencilLayout, 1);
    *layout = (StencilLayout){shape, array_to_blob(builder.items), array_to_blob(builder.indices),
                              array_to_blob(builder.weights)};
    return layout;
}

void stencil_layout_free(StencilLayout *layout)
{
    if (!layout)
        return;
    blob_unref(layout->items);
    blob_unref(layout->indices);
    blob_unref(layout->weights);
    g_free(layout);
}

static uint32_t count_items_before(const StencilLayout *layout, uint32_t row)
{
    const StencilItem *items = layout->items->data;
    uint32_t low = 0;
    uint32_t high = layout->items->size / sizeof(StencilItem);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (items[middle].first_row < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void stencil_layout_find(const StencilLayout *layout, uint32_t start, uint32_t end,
                         uint32_t *first_item, uint32_t *end_item)
{
    uint32_t reach = (layout->shape.lanes - 1) * layout->shape.most_items;
    *first_item = count_items_before(layout, start - MIN(start, reach));
    *end_item = count_items_before(layout, end);
}
