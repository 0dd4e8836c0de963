#include "metrics/metrics.h"

#include <math.h>

fsp_prediction best_class(const double *scores, size_t classes)
{
    int32_t best = 0;
    for (size_t label = 1; label < classes; label++)
        if (scores[label] > scores[best])
            best = (int32_t)label;
    return (fsp_prediction){.label = best, .nearest = best, .confidence = fmin(scores[best], 1)};
}

double stability_index(const double *times_chosen, size_t features, double trials)
{
    double mean = 0, spread = 0;
    for (size_t j = 0; j < features; j++) {
        double share = times_chosen[j] / trials;
        mean += share;
        spread += share * (1 - share);
    }
    mean /= (double)features;
    return 1 - trials / (trials - 1) * spread / (double)features / (mean * (1 - mean));
}

double mean_of_values(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

estimate estimate_mean(const double *values, size_t count)
{
    estimate result = {.mean = mean_of_values(values, count)};
    double squares = 0;
    if (count < 2)
        return result;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - result.mean) * (values[i] - result.mean);
    result.std = sqrt(squares / (double)(count - 1));
    result.ci95 = student_critical(0.05, count - 1) * result.std / sqrt((double)count);
    return result;
}

/* The distribution is a finite series in the angle atan(t / sqrt(degrees)). */
static double chance_beyond_angle(double angle, size_t degrees)
{
    bool odd = degrees % 2;
    double cosine = cos(angle), term = odd ? cosine : 1, series = 0;
    for (size_t power = odd; power + 2 <= degrees; power += 2) {
        series += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    double within = odd ? (angle + sin(angle) * series) * M_2_PI : sin(angle) * series;
    return fmax(1 - within, 0);
}

double student_two_sided(double t, size_t degrees_of_freedom)
{
    return chance_beyond_angle(atan(fabs(t) / sqrt((double)degrees_of_freedom)),
                               degrees_of_freedom);
}

double student_critical(double level, size_t degrees_of_freedom)
{
    double low = 0, high = M_PI_2;
    for (int halving = 0; halving < 40; halving++) {
        double middle = (low + high) / 2;
        *(chance_beyond_angle(middle, degrees_of_freedom) > level ? &low : &high) = middle;
    }
    return tan(low) * sqrt((double)degrees_of_freedom);
}
