#include "repl/folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *folders_path(const char *variable, const char *fallback, const char *name)
{
    const char *base = getenv(variable), *home = getenv("HOME");
    char *path = NULL;
    int length = -1;
    if (base && base[0] == '/') /* the specification has a relative path ignored */
        length = asprintf(&path, "%s/tcalc/%s", base, name);
    else if (home && home[0])
        length = asprintf(&path, "%s/%s/tcalc/%s", home, fallback, name);
    return length < 0 ? NULL : path;
}

void folders_make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}
