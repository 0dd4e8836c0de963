#include "base/random.h"

#include <string.h>

static const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;

static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

uint64_t seed_mix(uint64_t seed, uint64_t use)
{
    return scramble(scramble(seed + golden_ratio) ^ use);
}

uint64_t random_bits(random_stream *stream)
{
    stream->state += golden_ratio;
    return scramble(stream->state);
}

/* The bias of the remainder is below bound / 2^64. */
size_t random_below(random_stream *stream, size_t bound)
{
    return random_bits(stream) % bound;
}

double random_uniform(random_stream *stream)
{
    return (double)(random_bits(stream) >> 11) * 0x1p-53;
}

void random_shuffle(random_stream *stream, size_t *items, size_t count)
{
    for (size_t left = count; left > 1; left--) {
        size_t chosen = random_below(stream, left), item = items[chosen];
        items[chosen] = items[left - 1];
        items[left - 1] = item;
    }
}

uint64_t hash_bytes(const void *bytes, size_t size)
{
    const char *next = bytes;
    uint64_t hash = size, word = 0;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = (hash ^ word) * golden_ratio;
        hash ^= hash >> 32;
    }
    word = 0;
    memcpy(&word, next, size);
    return scramble(hash ^ word);
}
