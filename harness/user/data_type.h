/* OpenCL C's scalar and vector types, and numbers from a suite stored as them. */
#pragma once

#include "job/expectation.h"
#include "user/expression.h"

typedef struct {
    ElementType element;
    int lanes; /* 1 for a scalar. */
} DataType;

/* Reads "float", "uchar4" and so on; false for anything else. */
bool data_type_find(const char *name, DataType *type);
/* The same with an error, which offers the NULL-terminated `others` too if they are given. */
bool data_type_parse(const char *name, const char *const *others, DataType *type, const char *where,
                     GError **error);
char *data_type_name(DataType type);
/* A vector of three takes the room of four. */
int data_type_stored_lanes(DataType type);
size_t data_type_size(DataType type);

long double element_least(ElementType type);
long double element_most(ElementType type);
/* Fails unless the type can hold the value, rounded if it is a float. */
bool element_check(ElementType type, long double value, const char *where, GError **error);
/* Evaluates, and checks likewise. */
bool element_evaluate(ElementType type, const cJSON *text, Scope *scope, long double *value,
                      const char *where, GError **error);

/* Appends whole values of the type: `list` is one number for every lane, or each lane's in turn. */
bool data_append(GByteArray *bytes, DataType type, const cJSON *list, Scope *scope,
                 const char *where, GError **error);
