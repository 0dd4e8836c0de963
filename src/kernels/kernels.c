#include "kernels/kernels.h"

#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

extern const kernel_table table_portable, table_avx2, table_avx512;

const kernel_table *kernel_build(size_t index)
{
#ifdef __x86_64__
    if (index == 1 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &table_avx2;
    if (index == 2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return &table_avx512;
#endif
    return index == 0 ? &table_portable : NULL;
}

static const kernel_table *chosen;

static void choose(void)
{
    const char *widest = getenv("FACESPACE_SIMD");
    if (widest && strcasecmp(widest, "off") == 0)
        widest = table_portable.name;
    for (size_t i = 0; kernel_build(i); i++) {
        chosen = kernel_build(i);
        if (widest && strcasecmp(widest, chosen->name) == 0)
            return;
    }
}

const kernel_table *kernels(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return chosen;
}
