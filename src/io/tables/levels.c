#include "io/tables/levels.h"

#include "base/random.h"

#include <string.h>

enum { FIRST_SIZE = 64, MOST_RECENT = 1021, MANY_LEVELS = 1 << 13, AHEAD = 16 };

typedef struct slot {
    uint32_t hash;
    int32_t level; /* from 1; 0 while the slot is free */
} slot;

/* A hash table that is at most half full, and grows with the levels: most columns have few. */
typedef struct level_index {
    slot *slots;
    size_t size; /* a power of 2 */
    size_t *first_rows;
} level_index;

static fsp_status grow(fsp_run *run, size_t count, size_t expected, level_index *index)
{
    level_index grown = {.size = max_size(FIRST_SIZE, 4 * index->size)};
    while (grown.size < 2 * expected)
        grown.size *= 2;
    TRY_SCRATCH_ZEROS(run, grown.slots, grown.size);
    TRY_SCRATCH(run, grown.first_rows, grown.size / 2);
    for (size_t k = 0; k < count; k++)
        grown.first_rows[k] = index->first_rows[k];
    for (const slot *old = index->slots; count && old < index->slots + index->size; old++) {
        size_t place = old->hash & (grown.size - 1);
        while (old->level && grown.slots[place].level)
            place = (place + 1) & (grown.size - 1);
        if (old->level)
            grown.slots[place] = *old;
    }
    *index = grown;
    return FSP_OK;
}

static uint32_t hash_of(const char *text)
{
    return (uint32_t)hash_bytes(text, strlen(text));
}

static int32_t level_of(level_index *index, const char *const *texts, size_t row, size_t *count)
{
    uint32_t hash = hash_of(texts[row]);
    for (size_t place = hash;; place++) {
        slot *next = &index->slots[place & (index->size - 1)];
        if (!next->level) {
            index->first_rows[(*count)++] = row;
            *next = (slot){hash, (int32_t)*count};
            return next->level - 1;
        }
        if (next->hash == hash &&
            strcmp(texts[index->first_rows[next->level - 1]], texts[row]) == 0)
            return next->level - 1;
    }
}

fsp_status levels_find(fsp_run *run, const char *const *texts, size_t rows, levels *found)
{
    level_index index = {0};
    size_t count = 0;
    int32_t *codes;
    TRY_SCRATCH(run, codes, rows);
    FSP_TRY(grow(run, count, 0, &index));
    uint32_t recent[MOST_RECENT] = {0}; /* rows that share a text's memory need no hashing */
    for (size_t i = 0; i < rows; i++) {
        uint32_t *twin = &recent[(uint32_t)(uintptr_t)texts[i] % MOST_RECENT];
        if (!texts[i] || (i && texts[*twin] == texts[i])) {
            codes[i] = texts[i] ? codes[*twin] : -1;
            continue;
        }
        *twin = (uint32_t)i;
        bool many = count >= MANY_LEVELS;
        if (2 * count == index.size) /* if all differ so far, they are likely ids */
            FSP_TRY(grow(run, count, many && count == i ? rows : 0, &index));
        if (many && i + AHEAD < rows && texts[i + AHEAD]) /* the table has outgrown the cache */
            __builtin_prefetch(&index.slots[hash_of(texts[i + AHEAD]) & (index.size - 1)]);
        codes[i] = level_of(&index, texts, i, &count);
    }
    *found = (levels){count, index.first_rows, codes};
    return FSP_OK;
}
