#include "engine/core/object.h"

void object_destroy(Object *object)
{
    static Object *dying;
    static bool destroying;

    if (destroying) {
        object->next = dying;
        dying = object;
        return;
    }
    destroying = true;
    object->destroy(object);
    while (dying) {
        object = dying;
        dying = object->next;
        object->destroy(object);
    }
    destroying = false;
}
