/* Random streams (SplitMix64) that are the same on every machine, and hashing. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct random_stream {
    uint64_t state; /* any seed will do */
} random_stream;

/* An independent seed for one numbered use of `seed`: a trial, a fold, a stage. */
uint64_t seed_mix(uint64_t seed, uint64_t use);

uint64_t random_bits(random_stream *stream);
size_t random_below(random_stream *stream, size_t bound);
double random_uniform(random_stream *stream); /* in [0, 1) */
void random_shuffle(random_stream *stream, size_t *items, size_t count);

uint64_t hash_bytes(const void *bytes, size_t size);
