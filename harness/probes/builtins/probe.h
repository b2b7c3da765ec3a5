/* One built-in function at one type and width, with its operands. */
#pragma once

#include "probes/builtins/builtin.h"

enum { MAX_RESULTS = 2 };

/* An operand or a result: an array with one scalar or vector for each work-item. */
typedef struct {
    ElementType type;
    int width;
    int stride;     /* In elements. An aligned vector of 3 takes the room of 4. */
    bool packed;    /* Starts one element past an aligned address. */
    bool in_memory; /* The row's code does the loading or storing. */
    bool halves;    /* The elements are the bits of halves. */
} Column;

typedef struct {
    const Builtin *row;
    const char *rule;
    ElementType type;
    int width;
    int operand_count, result_count;
    Column operands[MAX_OPERANDS], results[MAX_RESULTS];

    /* Set by probe_draw_operands(). */
    size_t items;
    void *data[MAX_OPERANDS];
} Probe;

Probe probe_of(const Family *family, const Builtin *row, ElementType type, int width);
void probe_clear(void *probe);
/* "sin-float4" */
char *probe_name(const Probe *probe);
/* The row's code with its types filled in. `number` stands for $K. */
char *probe_code(const Probe *probe, int number);
char *probe_expand(const Probe *probe, const char *text, int number);
size_t probe_bytes(const Probe *probe, Column column);
/* "float4" */
char *column_type_name(Column column);
NumberType number_type(ElementType type);

/* The operands of one work-item. A scalar fills every lane. */
typedef struct {
    long double lanes[MAX_OPERANDS][MAX_LANES];
} Item;

Item probe_item(const Probe *probe, size_t item);
Allowed probe_allows(const Probe *probe, const Item *item, int result, int lane, FloatRules rules);

/* The probes that a case's parameters select, without operands. NULL if they are bad. */
GArray *probes_select(const Family *family, const BuiltinParams *params, GError **error);

/* 12 for OpenCL C 1.2, 30 for 3.0. */
int newest_c_version(const Device *device);

/* Edge values and random ones, leaving out those for which the result is undefined. */
void probe_draw_operands(Probe *probe, uint64_t seed);
