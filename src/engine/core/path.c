#include "engine/core/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *path_beside(const char *neighbour, const char *name)
{
    const char *slash = *name == '/' ? nullptr : strrchr(neighbour, '/');
    int folder = slash ? (int)(slash + 1 - neighbour) : 0;
    char *path;
    return asprintf(&path, "%.*s%s", folder, neighbour, name) < 0 ? nullptr : path;
}

char *path_of_own(const char *variable, const char *fallback, const char *name)
{
    const char *base = getenv(variable), *home = getenv("HOME");
    char *path = nullptr;
    int length = -1;
    if (base && base[0] == '/') /* the specification has a relative path ignored */
        length = asprintf(&path, "%s/tcalc/%s", base, name);
    else if (home && home[0])
        length = asprintf(&path, "%s/%s/tcalc/%s", home, fallback, name);
    return length < 0 ? nullptr : path;
}

void path_make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}
