#include "engine/core/object.h"

void object_destroy(Object *object)
{
    static Object *dying;
    static bool destroying;

    object->next = dying;
    dying = object;
    if (destroying)
        return;
    destroying = true;
    while (dying) {
        Object *next = dying;
        dying = next->next;
        next->destroy(next);
    }
    destroying = false;
}
