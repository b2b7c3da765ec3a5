/* What a PLY header promises. Where the data runs out, assimp invents the rest. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct {
    uint64_t records;    /* Of all elements together. */
    bool ends_with_face; /* The last record is a face, and starts with its list of vertices. */
    bool big_endian;
    GArray *elements; /* Private, as is the next. */
    GArray *properties;
} PlyHeader;

/* `lines` has single spaces between words. Fails on a header that assimp would misread. */
PlyHeader *ply_header_parse(const char *lines, GError **error);
void ply_header_free(PlyHeader *header);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlyHeader, ply_header_free)

/* Whether binary data holds every record. */
bool ply_data_is_whole(const PlyHeader *header, const uint8_t *data, size_t size);
