#include "kernels/kernels.h"

#include "facespace.h"

#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

#define KERNEL_TABLE(version)                                                                      \
    {                                                                                              \
        .name = #version, .blend = &blend_##version, .vector = &vector_##version,                  \
        .gini = &gini_##version, .panel = &panel_##version, .patch = &patch_##version,             \
        .coarse = &coarse_##version, .counting = &counting_##version,                              \
        .windows = &windows_##version, .neural = &neural_##version, .dual = &dual_##version,       \
        .thin = &thin_##version, .boxes = &boxes_##version,                                        \
    }

const kernel_table *kernels_portable(void)
{
    static const kernel_table table = KERNEL_TABLE(portable);
    return &table;
}

const kernel_table *kernels_avx2(void)
{
#ifdef FSP_HAVE_AVX2
    static const kernel_table table = KERNEL_TABLE(avx2);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &table;
#endif
    return NULL;
}

static const kernel_table *chosen;

static void choose(void)
{
    const char *setting = getenv("FACESPACE_SIMD");
    bool off = setting && strcasecmp(setting, "off") == 0;
    chosen = off || !kernels_avx2() ? kernels_portable() : kernels_avx2();
}

const kernel_table *kernels(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return chosen;
}

const char *fsp_simd_level(void)
{
    return kernels()->name;
}
