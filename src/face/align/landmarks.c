/* With points as complex numbers, a similarity is z -> a z + b. The one that takes the face's
 * points p nearest to the targets q has a = sum(conj(p) q) / sum(|p|^2), with both about their
 * means. */
#include "face/align/landmarks.h"

#include <complex.h>
#include <math.h>

/* Landmarks that correlate less with the targets would otherwise ask for a region without bound. */
static const double least_fit = 0.1;

static double complex as_complex(image_point at)
{
    return at.x + I * at.y;
}

static double complex centre_of(const landmarks *marks)
{
    double complex sum = 0;
    for (size_t i = 0; i < LANDMARKS; i++)
        sum += as_complex(marks->points[i]);
    return sum / LANDMARKS;
}

region landmarks_align(const landmarks *face, const landmarks *target, image_size size)
{
    double complex from = centre_of(face), to = centre_of(target), product = 0;
    double spread = 0, target_spread = 0;
    for (size_t i = 0; i < LANDMARKS; i++) {
        double complex p = as_complex(face->points[i]) - from;
        double complex q = as_complex(target->points[i]) - to;
        product += conj(p) * q;
        spread += creal(conj(p) * p);
        target_spread += creal(conj(q) * q);
    }
    /* From the crop's pixels back to the photo's: 1 / a. */
    double least = fmax(least_fit * sqrt(spread * target_spread), 1e-9);
    double scale = spread / fmax(cabs(product), least), angle = -carg(product);
    region crop = region_of(size);
    double complex centre = from + scale * cexp(I * angle) * (crop.x + I * crop.y - to);
    return (region){creal(centre), cimag(centre), scale * crop.width, scale * crop.height, angle};
}

region landmarks_square(const landmarks *face)
{
    static const landmarks in_square = {
        {{33, 29.5}, {87, 29.5}, {60, 60.9}, {35.5, 87.2}, {84.5, 87.2}}};
    return landmarks_align(face, &in_square, (image_size){120, 120});
}

landmarks landmarks_usual(image_size crop)
{
    landmarks usual = {{{0.27, 0.3}, {0.73, 0.3}, {0.5, 0.55}, {0.3, 0.76}, {0.7, 0.76}}};
    for (size_t i = 0; i < LANDMARKS; i++) {
        usual.points[i].x *= (double)crop.width;
        usual.points[i].y *= (double)crop.height;
    }
    return usual;
}
