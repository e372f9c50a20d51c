#include "engine/core/pages.h"

#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, MOST_SPARE = 256, SPARE_ALLOWANCE = 8 << 20 };

static Pages spare[MOST_SPARE]; /* oldest first */
static int spare_count;
static size_t taken, most_taken, spare_length;

static size_t rounded(size_t size)
{
    size_t grain = size > HUGE_PAGE / 2 ? HUGE_PAGE : PAGES_GRAIN;
    return (size + grain - 1) / grain * grain;
}

/* Huge blocks are split and joined only among themselves, which keeps their pages whole. */
static bool is_huge(size_t length)
{
    return length >= HUGE_PAGE;
}

static Pages remove_spare(int index)
{
    Pages pages = spare[index];
    memmove(&spare[index], &spare[index + 1], (size_t)(--spare_count - index) * sizeof *spare);
    spare_length -= pages.length;
    return pages;
}

static void unmap(Pages pages)
{
    munmap(pages.data, pages.length);
}

static void add_spare(Pages pages)
{
    for (int index = spare_count - 1; is_huge(pages.length) && index >= 0; index--) {
        Pages other = spare[index];
        bool before = other.data + other.length == pages.data;
        if (is_huge(other.length) && (before || pages.data + pages.length == other.data))
            pages = (Pages){before ? other.data : pages.data,
                            pages.length + remove_spare(index).length};
    }
    if (spare_count == MOST_SPARE)
        unmap(remove_spare(0));
    spare[spare_count++] = pages;
    spare_length += pages.length;
}

size_t pages_in_use(void)
{
    return taken;
}

void pages_trim(void)
{
    while (spare_count)
        unmap(remove_spare(spare_count - 1));
}

/* The spare block that fits most closely, or else the largest huge one; the warmest of equals. */
static int best_spare(size_t length)
{
    int fitting = -1, largest = -1;
    for (int index = spare_count - 1; index >= 0; index--) {
        size_t offered = spare[index].length;
        if (offered == length)
            return index;
        if (is_huge(offered) != is_huge(length))
            continue;
        if (offered > length && (fitting < 0 || offered < spare[fitting].length))
            fitting = index;
        if (is_huge(offered) && (largest < 0 || offered > spare[largest].length))
            largest = index;
    }
    return fitting >= 0 ? fitting : largest;
}

/* Resizes a mapping, or makes one where there is none; first gives back what it should. */
static bool remap(Pages *pages, size_t length, size_t then_taken)
{
    size_t allowed = (then_taken > most_taken ? then_taken : most_taken) + SPARE_ALLOWANCE;
    while (spare_count && then_taken + spare_length > allowed)
        unmap(remove_spare(0));
    void *data = pages->data ? mremap(pages->data, pages->length, length, MREMAP_MAYMOVE)
                             : mmap(nullptr, length, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return false;
    if (is_huge(length))
        madvise(data, length, MADV_HUGEPAGE);
    *pages = (Pages){data, length};
    return true;
}

static void account(size_t now_taken)
{
    taken = now_taken;
    if (taken > most_taken)
        most_taken = taken;
}

Pages pages_take(size_t size)
{
    size_t length = rounded(size);
    int index = best_spare(length);
    Pages pages = index >= 0 ? remove_spare(index) : (Pages){nullptr, 0};
    if (pages.length > length && is_huge(length)) {
        add_spare((Pages){pages.data + length, pages.length - length});
        pages.length = length;
    } else if (pages.length < length && !remap(&pages, length, taken + length)) {
        /* A joined block may be two mappings, which cannot move as one; or space is short. */
        if (pages.data)
            unmap(pages);
        pages_trim();
        pages = (Pages){nullptr, 0};
        remap(&pages, length, taken + length);
    }
    account(taken + pages.length);
    return pages;
}

void pages_give(Pages pages)
{
    taken -= pages.length;
    add_spare(pages);
}

bool pages_resize(Pages *pages, size_t size)
{
    size_t then_taken = taken - pages->length + rounded(size);
    if (!remap(pages, rounded(size), then_taken))
        return false;
    account(then_taken);
    return true;
}
