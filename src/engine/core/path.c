#include "engine/core/path.h"

#include <stdio.h>
#include <string.h>

char *path_beside(const char *neighbour, const char *name)
{
    const char *slash = *name == '/' ? NULL : strrchr(neighbour, '/');
    int folder = slash ? (int)(slash + 1 - neighbour) : 0;
    char *path;
    return asprintf(&path, "%.*s%s", folder, neighbour, name) < 0 ? NULL : path;
}
