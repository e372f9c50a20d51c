#include "engine/core/library.h"

#include <dlfcn.h>
#include <string.h>

bool library_open(Context *context, Library *library)
{
    if (library->is_open)
        return true;
    void *handle = dlopen(library->file, RTLD_LAZY | RTLD_LOCAL);
    char *slot = library->functions;
    for (const char *symbol = library->symbols; handle; symbol += strlen(symbol) + 1) {
        if (!*symbol)
            return library->is_open = true;
        void *address = dlsym(handle, symbol);
        if (!address)
            break;
        slot = mempcpy(slot, &address, sizeof address);
    }
    return context_fail(context, "cannot load %s, which comes with %s: %s", library->file,
                        library->package, dlerror());
}
