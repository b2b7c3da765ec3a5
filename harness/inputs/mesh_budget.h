/* Limits on the memory and processor time of the process that lets assimp read a file. */
#pragma once

#include <sys/resource.h>

typedef struct {
    struct rlimit seconds, bytes;
} MeshBudget;

/* Lowers the limits to several times what a sound file of this size takes. Returns the old ones. */
MeshBudget mesh_budget_impose(const char *path);
void mesh_budget_set(const MeshBudget *budget);
