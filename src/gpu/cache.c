#include "gpu/cache.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/core/path.h"

/* An entry is the image, then the key, then the hash of both. */

uint64_t hash_bytes(uint64_t so_far, const void *bytes, size_t size)
{
    const uint64_t fnv_basis = 0xcbf29ce484222325, fnv_prime = 0x100000001b3;
    uint64_t hash = so_far ^ fnv_basis;
    for (size_t at = 0; at < size; at++)
        hash = (hash ^ ((const uint8_t *)bytes)[at]) * fnv_prime;
    return hash ^ fnv_basis;
}

static bool entry_path(char path[PATH_MAX], const char *key, const char *suffix)
{
    char *folder = path_of_own("XDG_CACHE_HOME", ".cache", "cuda");
    bool fits = folder && snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%s", folder,
                                   hash_bytes(0, key, strlen(key)), suffix) < PATH_MAX;
    free(folder);
    return fits;
}

static Image read_file(const char *path)
{
    Image whole = {};
    struct stat status;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return whole;
    if (fstat(fileno(file), &status) == 0 && (whole.bytes = malloc((size_t)status.st_size + 1)))
        whole.size = fread(whole.bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    return whole;
}

Image cache_read(const char *key)
{
    char path[PATH_MAX];
    Image whole = entry_path(path, key, "") ? read_file(path) : (Image){};
    size_t key_size = strlen(key), trailer = key_size + sizeof(uint64_t);
    if (whole.size > trailer) {
        Image image = {whole.bytes, whole.size - trailer};
        uint64_t hash = hash_bytes(0, whole.bytes, image.size + key_size);
        if (memcmp(whole.bytes + image.size, key, key_size) == 0 &&
            memcmp(whole.bytes + image.size + key_size, &hash, sizeof hash) == 0)
            return image;
    }
    free(whole.bytes);
    return (Image){};
}

static bool write_all(int file, const void *bytes, size_t size)
{
    return write(file, bytes, size) == (ssize_t)size;
}

void cache_write(const char *key, Image image)
{
    char path[PATH_MAX], draft[PATH_MAX];
    if (!entry_path(path, key, "") || !entry_path(draft, key, ".XXXXXX"))
        return;
    path_make_parents(path);
    int file = mkstemp(draft);
    if (file < 0)
        return;
    uint64_t hash = hash_bytes(hash_bytes(0, image.bytes, image.size), key, strlen(key));
    bool written = write_all(file, image.bytes, image.size) && write_all(file, key, strlen(key)) &&
                   write_all(file, &hash, sizeof hash);
    if (close(file) != 0 || !written || rename(draft, path) != 0)
        unlink(draft);
}
