/* ---- Helpers: checking outputs ---- */

enum { MOST_SHOWN = 12 };
static size_t wrong_count;

typedef enum { UCHAR, CHAR, USHORT, SHORT, UINT, INT, ULONG, LONG, FLOAT, DOUBLE } Type;
static const size_t type_sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};

typedef enum {
    EXACT, /* The bits of `low`. */
    /* From `low` to `high`. A NaN in `low` demands NaN, and one in `high` allows anything. */
    INTERVAL,
    BITS, /* Every bit of `low`, and no bit outside `high`. */
} Kind;

typedef struct {
    const char *name;
    Type type;
    Kind kind;
    const void *low, *high;
    int signed_zeros; /* -0 is below +0. */
    int lifted;       /* The build options lift the bounds: only an unwritten element is wrong. */
} Expectation;

static uint64_t bits_at(Type type, const void *array, size_t i)
{
    size_t size = type_sizes[type];
    uint64_t bits = 0;
    memcpy(&bits, (const char *)array + i * size, size);
    return bits;
}

static long double value_at(Type type, const void *array, size_t i)
{
    union {
        uint64_t bits;
        float as_float;
        double as_double;
    } element = {bits_at(type, array, i)};
    int unused_bits = 64 - 8 * (int)type_sizes[type];
    if (type >= FLOAT)
        return type == FLOAT ? element.as_float : element.as_double;
    if (type == CHAR || type == SHORT || type == INT || type == LONG)
        return (int64_t)(element.bits << unused_bits) >> unused_bits;
    return element.bits;
}

static int at_most(const Expectation *e, long double left, long double right)
{
    if (e->signed_zeros && left == 0 && right == 0)
        return signbit(left) || !signbit(right);
    return left <= right;
}

static int allows(const Expectation *e, size_t i, const void *actual)
{
    if (e->kind != INTERVAL) {
        uint64_t bits = bits_at(e->type, actual, 0);
        return !(bits_at(e->type, e->low, i) & ~bits) && !(bits & ~bits_at(e->type, e->high, i));
    }
    long double value = value_at(e->type, actual, 0);
    long double low = value_at(e->type, e->low, i), high = value_at(e->type, e->high, i);
    if (isnan(low))
        return isnan(value);
    return isnan(high) || (at_most(e, low, value) && at_most(e, value, high));
}

static void print_element(const char *label, const Expectation *e, const void *array, size_t i)
{
    int digits = e->type == FLOAT ? 9 : e->type == DOUBLE ? 17 : 20;
    if (e->kind == BITS)
        printf("%s0x%llx", label, (unsigned long long)bits_at(e->type, array, i));
    else
        printf("%s%.*Lg", label, digits, value_at(e->type, array, i));
}

/* Looks at four bytes or more, since one may equal the poison by chance. */
static int is_unwritten(const unsigned char *bytes, size_t total, size_t at, size_t size)
{
    size_t window = size > 4 ? size : 4, start = at / window * window;
    for (at = start; at < start + window && at < total; at++)
        if (bytes[at] != poison)
            return 0;
    return 1;
}

/* Exempts these bytes from expect_the_rest_unchanged(). */
static void allow_anything(Buffer *buffer, size_t offset, size_t size)
{
    memcpy(buffer->before + offset, buffer->after + offset, size);
}

/* The buffer, from byte `offset` on, must hold `count` of the elements, from number `first` on. */
static void expect(Buffer *buffer, size_t offset, const Expectation *e, size_t first, size_t count)
{
    size_t size = type_sizes[e->type];
    const unsigned char *bytes = buffer->after + offset;
    allow_anything(buffer, offset, count * size);
    for (size_t i = first; i < first + count; i++) {
        const unsigned char *actual = bytes + (i - first) * size;
        if (allows(e, i, actual))
            continue;
        int unwritten = is_unwritten(bytes, count * size, (i - first) * size, size);
        if ((e->lifted && !unwritten) || ++wrong_count > MOST_SHOWN)
            continue;
        printf("%s[%zu]: expected ", e->name, i);
        print_element(e->kind == BITS ? "all the bits of " : "", e, e->low, i);
        if (e->kind == BITS || bits_at(e->type, e->low, i) != bits_at(e->type, e->high, i))
            print_element(e->kind == BITS ? " and none outside " : " to ", e, e->high, i);
        print_element(", got ", e, actual, 0);
        puts(unwritten ? " (never written)" : "");
    }
}

static void expect_the_rest_unchanged(void)
{
    for (const Buffer *buffer = buffers; buffer < buffers + BUFFERS; buffer++) {
        size_t end = buffer->size + buffer->guard;
        size_t start = buffer->role == SCRATCH ? buffer->size : 0;
        if (buffer->is_sub_buffer ||
            memcmp(buffer->before + start, buffer->after + start, end - start) == 0)
            continue;
        for (size_t at = start; at < end; at++)
            if (buffer->before[at] != buffer->after[at] && ++wrong_count <= MOST_SHOWN)
                printf("%s \"%s\" (%zu bytes), byte %zu: expected 0x%02x, got 0x%02x\n",
                       at < buffer->size ? "stray write in" : "overrun of", buffer->name,
                       buffer->size, at, buffer->before[at], buffer->after[at]);
    }
}
