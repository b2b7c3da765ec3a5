/* What a program's text says of its kernels' parameters. It is read without a preprocessor, so
 * whatever a macro may change is marked as unsure. */
#pragma once

#include "user/data_type.h"

typedef enum {
    PARAMETER_UNKNOWN,
    PARAMETER_VALUE,
    PARAMETER_BUFFER,
    PARAMETER_LOCAL,
    PARAMETER_IMAGE,
    PARAMETER_SAMPLER,
} ParameterKind;

/* Also a struct's member. */
typedef struct {
    char *name;
    char *type_name; /* As written, without qualifiers. */
    ParameterKind kind;
    bool read_only;
    bool constant; /* It points into constant memory. */
    int length;    /* Of a member that is an array; otherwise 0. */
} Parameter;

typedef struct {
    char *name;
    GArray *parameters; /* Parameter */
    bool sure;          /* It is defined once, and no macro or condition can change the list. */
    char **group;       /* The three expressions of reqd_work_group_size, or NULL. */
    char *body;         /* With spaces only between words. */
} Signature;

typedef struct {
    char **tokens;
    GPtrArray *kernels; /* Signature */
} Program;

Program *program_scan(const char *source);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* NULL if none was found. */
const Signature *program_kernel(const Program *program, const char *name);
char **program_kernel_names(const Program *program);
bool program_mentions(const Program *program, const char *token);

/* Follows typedefs and macros to a built-in type. Of several definitions, prefers 32-bit ones. */
bool program_guess_type(const Program *program, const char *name, DataType *type);
/* Likewise to a whole number; 0 if there is none. */
guint64 program_guess_number(const Program *program, const char *text);
/* The Parameters that are a struct's members, or NULL if its definition is not found. */
GArray *program_struct_members(const Program *program, const char *name);
