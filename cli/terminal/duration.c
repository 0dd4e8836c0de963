#include "terminal/duration.h"

#include <math.h>
#include <stdio.h>

duration_text duration(double seconds)
{
    duration_text result;
    size_t size = sizeof result.text;
    int whole = (int)fmin(round(seconds), 1e9);
    if (seconds < 0.9995)
        snprintf(result.text, size, "%.*f ms", seconds < 0.00995, 1000 * seconds);
    else if (whole < 60)
        snprintf(result.text, size, "%.*f s", seconds < 9.95 && seconds != whole, seconds);
    else if (whole < 3600)
        snprintf(result.text, size, "%d min %02d s", whole / 60, whole % 60);
    else
        snprintf(result.text, size, "%d h %02d min", whole / 3600, whole / 60 % 60);
    return result;
}
