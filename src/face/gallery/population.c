#include "face/gallery/population.h"

#include <string.h>

enum { DLIB_SIZE = 128 };

/* A coordinate x is stored as 128 + 255 x. */
static const uint8_t dlib_points[POPULATION_POINTS * DLIB_SIZE + 1] =
#include "dlib_population.inc"
    ;

const uint8_t *population_for(const char *network, size_t size)
{
    return network && strcmp(network, DLIB_NETWORK) == 0 && size == DLIB_SIZE ? dlib_points : NULL;
}

fsp_status population_unpack(fsp_run *run, const uint8_t *points, size_t size,
                             float_matrix *population)
{
    FSP_TRY(floats_new(run, POPULATION_POINTS, size, population));
    for (size_t j = 0; j < POPULATION_POINTS * size; j++)
        population->values[j] = (float)(points[j] - 128) / 255;
    return FSP_OK;
}
