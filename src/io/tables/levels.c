#include "io/tables/levels.h"

#include "base/random.h"

#include <string.h>

enum { MOST_RECENT = 1021 };

/* The place of a text in a hash table of rows, which count from 1. */
static int32_t *slot_of(int32_t *slots, size_t size, const char *const *texts, const char *text)
{
    size_t slot = hash_bytes(text, strlen(text)) % size;
    while (slots[slot] && strcmp(texts[slots[slot] - 1], text) != 0)
        slot = (slot + 1) % size;
    return &slots[slot];
}

fsp_status levels_find(fsp_run *run, const char *const *texts, size_t rows, levels *found)
{
    size_t size = 2 * rows + 1;
    int32_t *slots;
    *found = (levels){0};
    TRY_SCRATCH(run, found->first_rows, rows);
    TRY_SCRATCH(run, found->codes, rows);
    arena mark = run->scratch;
    TRY_SCRATCH_ZEROS(run, slots, size);
    uint32_t recent[MOST_RECENT] = {0}; /* rows that share a text's memory need no hashing */
    for (size_t i = 0; i < rows; i++) {
        uint32_t *twin = &recent[(uintptr_t)texts[i] % MOST_RECENT];
        if (!texts[i] || (i && texts[*twin] == texts[i])) {
            found->codes[i] = texts[i] ? found->codes[*twin] : -1;
            continue;
        }
        *twin = (uint32_t)i;
        int32_t *slot = slot_of(slots, size, texts, texts[i]);
        if (!*slot) {
            *slot = (int32_t)i + 1;
            found->codes[i] = (int32_t)found->count;
            found->first_rows[found->count++] = i;
        }
        found->codes[i] = found->codes[*slot - 1];
    }
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}
