#include "engine/io/archive.h"

#include <string.h>

#include "engine/core/memory.h"

void archive_destroy(Object *object)
{
    Archive *archive = (Archive *)object;
    object_release(&archive->keys->object);
    buffer_release(archive->bytes);
    free(archive);
}

Archive *archive_new(Input *input, size_t size, int64_t most_keys)
{
    Names *keys = names_new(input->context, most_keys);
    Archive *archive =
        keys ? memory_allocate(input->context, size + strlen(input->name) + 1, 1) : nullptr;
    if (!archive)
        return nullptr;
    keys->count = 0;
    object_retain(&keys->object);
    object_init(input->context, &archive->object, archive_destroy);
    archive->name = memcpy((char *)archive + size, input->name, strlen(input->name) + 1);
    archive->bytes = buffer_retain(input->buffer);
    archive->keys = keys;
    return archive;
}

bool archive_add_key(Context *context, Archive *archive, const char *key, size_t length)
{
    char *copy = memory_allocate(context, length + 1, 1);
    if (copy)
        archive->keys->at[archive->keys->count++] = memcpy(copy, key, length);
    return copy != nullptr;
}
