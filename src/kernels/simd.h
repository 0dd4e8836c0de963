/* What kernels are written in: the compiler's vector types, of VECTOR_BYTES each. Operators work
 * lane by lane, and a comparison gives a mask: -1 where it holds, 0 elsewhere. The few instructions
 * that compilers do not find are named here, and nowhere else. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A family whose data is narrower than the widest vectors says so before it includes this. */
#if defined MOST_VECTOR_BYTES && VECTOR_BYTES > MOST_VECTOR_BYTES
#undef VECTOR_BYTES
#define VECTOR_BYTES MOST_VECTOR_BYTES
#endif

#define JOINED(a, b) a##_##b
#define QUOTED(a) #a
#define EXPANDED(macro, ...) macro(__VA_ARGS__)
/* BUILT(gini) is gini_avx2 in the build for AVX2. */
#define BUILT(name) EXPANDED(JOINED, name, KERNEL_BUILD)
#define BUILD_NAME EXPANDED(QUOTED, KERNEL_BUILD)

/* For a function whose constant arguments must reach its loops. */
#define INLINED static inline __attribute__((always_inline))

/* Defines NAME_vector, load_NAMEs and store_NAMEs, which take any address, and repeat_NAME. */
#define VECTOR_TYPE(name, type)                                                                    \
    typedef type name##_vector __attribute__((vector_size(VECTOR_BYTES)));                         \
    typedef name##_vector name##_unaligned __attribute__((aligned(1), may_alias));                 \
    INLINED name##_vector load_##name##s(const void *address)                                      \
    {                                                                                              \
        return *(const name##_unaligned *)address;                                                 \
    }                                                                                              \
    INLINED void store_##name##s(void *address, name##_vector values)                              \
    {                                                                                              \
        *(name##_unaligned *)address = values;                                                     \
    }                                                                                              \
    INLINED name##_vector repeat_##name(type value)                                                \
    {                                                                                              \
        return value - (name##_vector){0};                                                         \
    }

VECTOR_TYPE(double, double)
VECTOR_TYPE(float, float)
VECTOR_TYPE(int64, int64_t)
VECTOR_TYPE(uint64, uint64_t)
VECTOR_TYPE(int32, int32_t)
VECTOR_TYPE(uint32, uint32_t)
VECTOR_TYPE(int16, int16_t)
VECTOR_TYPE(uint16, uint16_t)
VECTOR_TYPE(byte, uint8_t)

enum { DOUBLE_LANES = VECTOR_BYTES / 8, FLOAT_LANES = VECTOR_BYTES / 4 };

/* `chosen` where the mask holds, `other` elsewhere. */
#define SELECT(mask, chosen, other)                                                                \
    ((__typeof__(chosen))(((mask) & (__typeof__(mask))(chosen)) |                                  \
                          (~(mask) & (__typeof__(mask))(other))))

/* X86(max_pd) is the intrinsic of that name for this width, and x86_integers its type. */
#if VECTOR_BYTES == 64 && defined __AVX512BW__
#include <immintrin.h>
#define X86(name) _mm512_##name
#define REPEAT_128 _mm512_broadcast_i32x4
typedef __m512i x86_integers;
#elif VECTOR_BYTES == 32 && defined __AVX2__
#include <immintrin.h>
#define X86(name) _mm256_##name
#define REPEAT_128 _mm256_broadcastsi128_si256
typedef __m256i x86_integers;
#elif VECTOR_BYTES == 16 && defined __SSE2__
#include <emmintrin.h>
#define X86(name) _mm_##name
typedef __m128i x86_integers;
#elif VECTOR_BYTES == 16 && defined __aarch64__
#include <arm_neon.h>
#define NEON
#endif

/* max_ and min_ give b if either is NaN. multiply_add_ is a b + c, rounded once where the processor
 * can, so its last bit differs between builds. */
#ifdef X86
#define LARGER(suffix, a, b) X86(max_##suffix)(a, b)
#define SMALLER(suffix, a, b) X86(min_##suffix)(a, b)
#else
#define LARGER(suffix, a, b) SELECT((a) > (b), a, b)
#define SMALLER(suffix, a, b) SELECT((a) < (b), a, b)
#endif
#if defined X86 && defined __FMA__ && VECTOR_BYTES > 16
#define FUSED(suffix, neon_suffix, a, b, c) X86(fmadd_##suffix)(a, b, c)
#elif defined NEON
#define FUSED(suffix, neon_suffix, a, b, c) vfmaq_##neon_suffix(c, a, b)
#else
#define FUSED(suffix, neon_suffix, a, b, c) ((a) * (b) + (c))
#endif

#define REAL_OPERATIONS(name, suffix, neon_suffix)                                                 \
    INLINED name##_vector max_##name##s(name##_vector a, name##_vector b)                          \
    {                                                                                              \
        return LARGER(suffix, a, b);                                                               \
    }                                                                                              \
    INLINED name##_vector min_##name##s(name##_vector a, name##_vector b)                          \
    {                                                                                              \
        return SMALLER(suffix, a, b);                                                              \
    }                                                                                              \
    INLINED name##_vector multiply_add_##name##s(name##_vector a, name##_vector b,                 \
                                                 name##_vector c)                                  \
    {                                                                                              \
        return FUSED(suffix, neon_suffix, a, b, c);                                                \
    }

REAL_OPERATIONS(double, pd, f64)
REAL_OPERATIONS(float, ps, f32)

/* Defines sum_NAMEs, which adds up the lanes. */
#if defined X86 && VECTOR_BYTES == 64
#define LANE_SUM(name, suffix)                                                                     \
    INLINED name sum_##name##s(name##_vector values)                                               \
    {                                                                                              \
        return X86(reduce_add_##suffix)(values);                                                   \
    }
#else
#define LANE_SUM(name, suffix)                                                                     \
    INLINED name sum_##name##s(name##_vector values)                                               \
    {                                                                                              \
        name sum = 0;                                                                              \
        for (size_t i = 0; i < VECTOR_BYTES / sizeof sum; i += 2)                                  \
            sum += values[i] + values[i + 1];                                                      \
        return sum;                                                                                \
    }
#endif

LANE_SUM(double, pd)
LANE_SUM(float, ps)

/* Half a vector of floats. */
INLINED double_vector widen_floats(const float *address)
{
    typedef float half_vector __attribute__((vector_size(VECTOR_BYTES / 2)));
    half_vector floats;
    memcpy(&floats, address, sizeof floats);
#if defined X86 && VECTOR_BYTES > 16
    return X86(cvtps_pd)(floats);
#else
    return __builtin_convertvector(floats, double_vector);
#endif
}

INLINED float_vector to_floats(int32_vector values)
{
    return __builtin_convertvector(values, float_vector);
}

/* Lane i is a[2i] b[2i] + a[2i + 1] b[2i + 1]. */
INLINED int32_vector multiply_pairs(int16_vector a, int16_vector b)
{
#ifdef X86
    return (int32_vector)X86(madd_epi16)((x86_integers)a, (x86_integers)b);
#elif defined NEON
    return vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
#else
    int32_vector sums = {0};
    for (int i = 0; i < FLOAT_LANES; i++)
        sums[i] = a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1];
    return sums;
#endif
}

typedef int32_t int32_quad __attribute__((vector_size(16)));

/* The same for eight values, whatever the width of a vector. */
INLINED int32_quad multiply_four_pairs(const int16_t *a, const int16_t *b)
{
#ifdef X86
    return (int32_quad)_mm_madd_epi16(_mm_loadu_si128((const void *)a),
                                      _mm_loadu_si128((const void *)b));
#elif defined NEON
    return multiply_pairs(load_int16s(a), load_int16s(b));
#else
    int32_quad sums = {0};
    for (int i = 0; i < 8; i++)
        sums[i / 2] += a[i] * b[i];
    return sums;
#endif
}

/* Four bytes, each the lane of that place held within 0 to 255. */
INLINED uint32_t saturate_to_bytes(int32_quad values)
{
#ifdef X86
    __m128i halves = _mm_packs_epi32((__m128i)values, (__m128i)values);
    return (uint32_t)_mm_cvtsi128_si32(_mm_packus_epi16(halves, halves));
#else
    uint32_t bytes = 0;
    for (int i = 0; i < 4; i++)
        bytes |= (uint32_t)(values[i] < 0 ? 0 : values[i] > 255 ? 255 : values[i]) << 8 * i;
    return bytes;
#endif
}

/* The two values at `pair`, over and over. */
INLINED int16_vector repeat_pair(const int16_t *pair)
{
    int32_t both;
    memcpy(&both, pair, sizeof both);
    return (int16_vector)repeat_int32(both);
}

/* Half a vector of bytes. */
INLINED uint16_vector widen_bytes(const uint8_t *address)
{
    typedef uint8_t half_vector __attribute__((vector_size(VECTOR_BYTES / 2)));
    half_vector bytes;
    memcpy(&bytes, address, sizeof bytes);
#if defined X86 && VECTOR_BYTES == 64
    return (uint16_vector)_mm512_cvtepu8_epi16((__m256i)bytes);
#elif defined X86 && VECTOR_BYTES == 32
    return (uint16_vector)_mm256_cvtepu8_epi16((__m128i)bytes);
#else
    return __builtin_convertvector(bytes, uint16_vector);
#endif
}

/* Adds 1 to the counts where a equals b. */
INLINED byte_vector count_equal(byte_vector counts, byte_vector a, byte_vector b)
{
#if defined X86 && VECTOR_BYTES == 64
    __mmask64 equal = _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b);
    return (byte_vector)_mm512_mask_add_epi8((__m512i)counts, equal, (__m512i)counts,
                                             _mm512_set1_epi8(1));
#else
    return counts - (byte_vector)(a == b);
#endif
}

#if defined X86 && VECTOR_BYTES == 16
#define SLOW_BYTE_LOOKUP 1 /* SSE2 has no instruction for it */
#else
#define SLOW_BYTE_LOOKUP 0
#endif

/* table[index] in each lane, or 0 where the index is past the table. */
INLINED byte_vector look_up_bytes(const uint8_t table[16], byte_vector indices)
{
#if defined X86 && VECTOR_BYTES > 16
    /* An index past the table gains its top bit, for which a shuffle gives 0. */
    x86_integers marked = X86(adds_epu8)((x86_integers)indices, X86(set1_epi8)(128 - 16));
    return (byte_vector)X86(shuffle_epi8)(REPEAT_128(_mm_loadu_si128((const void *)table)), marked);
#elif defined NEON
    return vqtbl1q_u8(load_bytes(table), indices);
#else
    byte_vector found = {0};
    for (int i = 0; i < VECTOR_BYTES; i++)
        found[i] = indices[i] < 16 ? table[indices[i]] : 0;
    return found;
#endif
}

/* Bit i is set if lane i is at least `least`. */
INLINED uint64_t bytes_at_least(byte_vector bytes, uint8_t least)
{
#if defined X86 && VECTOR_BYTES == 64
    return _mm512_cmpge_epu8_mask((__m512i)bytes, (__m512i)repeat_byte(least));
#elif defined X86
    return (uint32_t)X86(movemask_epi8)((x86_integers)(bytes >= least));
#else
    /* The product gathers a bit from each byte of a word in its top byte. */
    uint64_vector words = (uint64_vector)(bytes >= least) & 0x8040201008040201;
    uint64_t bits = 0;
    for (int i = 0; i < DOUBLE_LANES; i++)
        bits |= words[i] * 0x0101010101010101 >> 56 << 8 * i;
    return bits;
#endif
}

/* Bit i is set if the mask holds in lane i. */
INLINED uint32_t mask_bits(int32_vector mask)
{
#if defined X86 && VECTOR_BYTES == 64
    return _mm512_movepi32_mask((x86_integers)mask);
#elif defined X86
    return (uint32_t)X86(movemask_ps)((float_vector)mask);
#else
    uint32_t bits = 0;
    for (int i = 0; i < FLOAT_LANES; i++)
        bits |= (uint32_t)mask[i] & 1U << i;
    return bits;
#endif
}

/* Copies a vector of indices to the front of `set` or of `clear`, as their flags are 1 or 0, and
 * returns how many are set. It may write a whole vector to each. */
INLINED size_t divide_lanes(const uint32_t *indices, const uint8_t *flags, uint32_t *set,
                            uint32_t *clear)
{
#if defined X86 && VECTOR_BYTES == 64
    uint32_t bits = 0; /* quicker than a gather */
    for (int i = FLOAT_LANES; i-- > 0;)
        bits = 2 * bits + flags[indices[i]];
    __mmask16 mask = (__mmask16)bits;
    __m512i lanes = _mm512_loadu_si512(indices);
    _mm512_storeu_si512(set, _mm512_maskz_compress_epi32(mask, lanes));
    _mm512_storeu_si512(clear, _mm512_maskz_compress_epi32((__mmask16)~mask, lanes));
    return (size_t)__builtin_popcount(mask);
#else
    size_t count = 0;
    for (size_t i = 0; i < FLOAT_LANES; i++) {
        uint32_t index = indices[i];
        set[count] = clear[i - count] = index;
        count += flags[index];
    }
    return count;
#endif
}
