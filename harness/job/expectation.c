#include "job/expectation.h"

#include <stdint.h>

#include "base/blob.h"

const char *const element_type_names[] = {"uchar", "char", "ushort", "short",  "uint", "int",
                                          "ulong", "long", "float",  "double", NULL};

Expectation *expectation_new(const char *name, ExpectationKind kind, ElementType type, size_t count)
{
    Expectation *expectation = g_new0(Expectation, 1);
    expectation->name = g_strdup(name);
    expectation->kind = kind;
    expectation->type = type;
    expectation->count = count;
    expectation->low = bulk_alloc(expectation_bytes(expectation));
    if (kind != EXPECT_EXACT)
        expectation->high = bulk_alloc(expectation_bytes(expectation));
    return expectation;
}

void expectation_free(Expectation *expectation)
{
    if (!expectation)
        return;
    g_free(expectation->name);
    g_free(expectation->low);
    g_free(expectation->high);
    g_free(expectation->ideal);
    g_free(expectation);
}

size_t expectation_bytes(const Expectation *expectation)
{
    return expectation->count * element_size(expectation->type);
}

bool expectation_is_liftable(const Expectation *expectation)
{
    return expectation->kind != EXPECT_EXACT || element_is_float(expectation->type) ||
           expectation->from_floats;
}

size_t element_size(ElementType type)
{
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return sizes[type];
}

bool element_is_float(ElementType type)
{
    return type == ELEMENT_F32 || type == ELEMENT_F64;
}

long double element_value(ElementType type, const void *array, size_t index)
{
    switch (type) {
    case ELEMENT_U8:
        return ((const uint8_t *)array)[index];
    case ELEMENT_I8:
        return ((const int8_t *)array)[index];
    case ELEMENT_U16:
        return ((const uint16_t *)array)[index];
    case ELEMENT_I16:
        return ((const int16_t *)array)[index];
    case ELEMENT_U32:
        return ((const uint32_t *)array)[index];
    case ELEMENT_I32:
        return ((const int32_t *)array)[index];
    case ELEMENT_U64:
        return ((const uint64_t *)array)[index];
    case ELEMENT_I64:
        return ((const int64_t *)array)[index];
    case ELEMENT_F32:
        return ((const float *)array)[index];
    default:
        return ((const double *)array)[index];
    }
}

char *element_text(ElementType type, const void *array, size_t index)
{
    int digits = type == ELEMENT_F32 ? 9 : type == ELEMENT_F64 ? 17 : 20;
    return g_strdup_printf("%.*Lg", digits, element_value(type, array, index));
}

void element_set(ElementType type, void *array, size_t index, long double value)
{
    if (type == ELEMENT_F32) {
        ((float *)array)[index] = (float)value;
    } else if (type == ELEMENT_F64) {
        ((double *)array)[index] = (double)value;
    } else {
        uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
        size_t size = element_size(type);
        if (size == 1)
            ((uint8_t *)array)[index] = (uint8_t)bits;
        else if (size == 2)
            ((uint16_t *)array)[index] = (uint16_t)bits;
        else if (size == 4)
            ((uint32_t *)array)[index] = (uint32_t)bits;
        else
            ((uint64_t *)array)[index] = bits;
    }
}
