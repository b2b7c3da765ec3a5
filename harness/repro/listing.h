/* A reproducer while it is written: its code, the names in it, and its data. */
#pragma once

#include "job/job.h"

/* Starts the name of each data file. */
#define DATA_FILE_PREFIX "repro-"
#define DATA_FILE_SUFFIX ".bin"

typedef struct {
    const Job *job;
    GHashTable *identifiers;
    const char **buffers; /* The variable for each of the job's buffers ... */
    const char **kernels; /* ... and for each of its launch steps. */
    GHashTable *samplers; /* The variable for each sampler argument. */
    GHashTable *needs;    /* The WITH_... blocks under support/ that the code uses. */

    GString *declarations; /* Of variables and arrays. */
    GString *loading;      /* Statements that load the files. */
    GString *arrays;       /* Definitions, which go last as nobody reads them. */
    GHashTable *files;     /* GBytes, by file name. They borrow the job's memory. */
    GHashTable *data;      /* The variable for each GBytes. */
} Listing;

Listing *listing_new(const Job *job);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

/* Asks for the blocks under support/ that start "#ifdef WITH_`feature`". */
void listing_need(Listing *listing, const char *feature);
/* A variable that points to these bytes, which are in the C file or, if many, beside it. */
const char *listing_data(Listing *listing, const char *name, const void *data, size_t size);

/* "{1, 0x3f800000}", in words if `size` allows, and otherwise in bytes. Sets *type. */
char *listing_initializer(const void *data, size_t size, const char **type);
