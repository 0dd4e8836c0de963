/* A face is a reflectance map on a relief, lit by one lamp. Both are functions of a point (x, y)
 * with the origin between the eyes, y pointing down and the frame about 2 wide and 2.4 high. */
#include "synthetic_faces.h"

#include "base/random.h"

#include <math.h>
#include <stdbool.h>

enum { TEXTURE_SIDE = 16 };

typedef struct identity {
    float head_width, chin, jaw_taper, skin;
    float eye_spacing, eye_width, eye_height, eye_slant, iris;
    float brow_height, brow_thickness, brow_arch, brow_slant;
    float nose_length, nose_width, nose_depth;
    float mouth_level, mouth_width, lip_thickness, lip_shade;
    float hair_shade, hair_volume, hair_length, hairline, fringe_slant, beard;
    bool has_glasses;
    float texture[TEXTURE_SIDE][TEXTURE_SIDE];
} identity;

typedef struct sitting {
    float lamp_x, lamp_y, lamp_power, ambient, backdrop;
    float shift_x, shift_y, zoom, roll, turn;
    float smile, mouth_gap, eyes_open, brow_lift, gaze;
    float blur; /* the width of an edge: about a pixel */
} sitting;

static float between(random_stream *random, float low, float high)
{
    return low + (high - low) * (float)random_uniform(random);
}

/* Draws are separate statements, because an initialiser's order of evaluation is unspecified. */
static void draw_identity(random_stream *random, identity *face)
{
    face->head_width = between(random, 0.68F, 0.80F);
    face->chin = between(random, 0.98F, 1.14F);
    face->jaw_taper = between(random, 0, 0.22F);
    face->skin = between(random, 0.52F, 0.85F);
    face->eye_spacing = between(random, 0.27F, 0.35F);
    face->eye_width = between(random, 0.115F, 0.16F);
    face->eye_height = between(random, 0.045F, 0.075F);
    face->eye_slant = between(random, -0.18F, 0.1F);
    face->iris = between(random, 0.08F, 0.4F);
    face->brow_height = between(random, 0.13F, 0.21F);
    face->brow_thickness = between(random, 0.02F, 0.05F);
    face->brow_arch = between(random, 0.3F, 2.2F);
    face->brow_slant = between(random, -0.2F, 0.12F);
    face->nose_length = between(random, 0.29F, 0.42F);
    face->nose_width = between(random, 0.09F, 0.15F);
    face->nose_depth = between(random, 0.1F, 0.18F);
    face->mouth_level = face->nose_length + between(random, 0.22F, 0.3F);
    face->mouth_width = between(random, 0.18F, 0.29F);
    face->lip_thickness = between(random, 0.035F, 0.075F);
    face->lip_shade = between(random, 0.55F, 0.8F);
    face->hair_shade = between(random, 0.08F, 0.36F);
    face->hair_volume = between(random, 0.04F, 0.16F);
    face->hair_length = between(random, -0.2F, 0.9F);
    face->hairline = between(random, 0.45F, 0.75F);
    face->fringe_slant = between(random, -0.22F, 0.22F);
    face->beard = fmaxf(between(random, -2, 0.8F), 0);
    face->has_glasses = random_below(random, 5) == 0;
    for (size_t y = 0; y < TEXTURE_SIDE; y++)
        for (size_t x = 0; x < TEXTURE_SIDE; x++)
            face->texture[y][x] = between(random, -1, 1);
}

static void draw_sitting(random_stream *random, sitting *photo)
{
    photo->lamp_x = between(random, -1.3F, 1.3F);
    photo->lamp_y = between(random, -0.8F, 0.4F);
    photo->lamp_power = between(random, 0.55F, 0.9F);
    photo->ambient = between(random, 0.2F, 0.4F);
    photo->backdrop = between(random, 0.36F, 0.5F);
    photo->shift_x = between(random, -0.03F, 0.03F);
    photo->shift_y = between(random, -0.03F, 0.03F);
    photo->zoom = between(random, 0.975F, 1.025F);
    photo->roll = between(random, -0.05F, 0.05F);
    photo->turn = between(random, -0.06F, 0.06F);
    photo->smile = between(random, -0.025F, 0.075F);
    photo->mouth_gap = fmaxf(between(random, -0.05F, 0.035F), 0);
    photo->eyes_open = between(random, 0.7F, 1.1F);
    photo->brow_lift = between(random, -0.01F, 0.03F);
    photo->gaze = between(random, -0.03F, 0.03F);
}

static float square(float value)
{
    return value * value;
}

static float clamp(float value, float low, float high)
{
    return value < low ? low : value > high ? high : value;
}

static float mix(float under, float over, float share)
{
    return under + (over - under) * share;
}

/* How much of a pixel a shape covers, given its signed distance from the outline. */
static float cover(float distance, float blur)
{
    return clamp(0.5F - distance / blur, 0, 1);
}

/* Roughly the signed distance from an ellipse about the origin. */
static float ellipse(float x, float y, float half_width, float half_height)
{
    float radius = sqrtf(square(x / half_width) + square(y / half_height));
    float slope = sqrtf(square(x / square(half_width)) + square(y / square(half_height)));
    return (radius - 1) * (radius + 1e-6F) / (slope + 1e-6F);
}

/* A smooth hill of height 1 that ends at the ellipse. */
static float bump(float x, float y, float half_width, float half_height)
{
    return square(clamp(1 - square(x / half_width) - square(y / half_height), 0, 1));
}

static float texture_at(const identity *face, float x, float y)
{
    float column = (x + 4) * TEXTURE_SIDE / 2, line = (y + 4) * TEXTURE_SIDE / 2;
    int left = (int)column, top = (int)line, right = left + 1;
    const float *upper = face->texture[top % TEXTURE_SIDE];
    const float *lower = face->texture[(top + 1) % TEXTURE_SIDE];
    float across = column - (float)left;
    return mix(mix(upper[left % TEXTURE_SIDE], upper[right % TEXTURE_SIDE], across),
               mix(lower[left % TEXTURE_SIDE], lower[right % TEXTURE_SIDE], across),
               line - (float)top);
}

static float relief(const identity *face, float x, float y)
{
    float skull = -0.5F * square(x / face->head_width) - 0.22F * square(y - 0.1F);
    float bridge = bump(x, y - 0.6F * face->nose_length, face->nose_width, face->nose_length);
    float tip = bump(x, y - face->nose_length + 0.04F, 1.6F * face->nose_width, 0.14F);
    float socket = bump(fabsf(x) - face->eye_spacing, y + 0.02F, 0.27F, 0.2F);
    return skull + 0.4F * face->nose_depth * (bridge + tip) - 0.05F * socket;
}

static float light_at(const identity *face, const sitting *photo, float x, float y)
{
    const float step = 0.02F;
    float depth = relief(face, x - step / 2, y - step / 2);
    float slope_x = (relief(face, x + step / 2, y - step / 2) - depth) / step;
    float slope_y = (relief(face, x - step / 2, y + step / 2) - depth) / step;
    float facing = (1 - slope_x * photo->lamp_x - slope_y * photo->lamp_y) /
                   sqrtf((1 + square(slope_x) + square(slope_y)) *
                         (1 + square(photo->lamp_x) + square(photo->lamp_y)));
    return photo->ambient + photo->lamp_power * clamp(facing, 0, 1);
}

static float paint_eyes(const identity *face, const sitting *photo, float x, float y, float shade)
{
    float outward = fabsf(x) - face->eye_spacing, blur = photo->blur;
    float brow = y + face->brow_height + photo->brow_lift - face->brow_arch * square(outward) -
                 face->brow_slant * outward;
    shade = mix(shade, face->hair_shade,
                cover(ellipse(outward, brow, 0.19F, face->brow_thickness), blur + 0.02F));

    float level = y - face->eye_slant * outward, opening = face->eye_height * photo->eyes_open;
    float lid = ellipse(outward, level + 0.012F, face->eye_width + 0.015F, opening + 0.012F);
    float from_pupil = sqrtf(square(fabsf(x - photo->gaze) - face->eye_spacing) + square(y));
    float eye = mix(0.88F, face->iris, cover(from_pupil - 0.062F, blur));
    eye = mix(eye, 0.03F, cover(from_pupil - 0.026F, blur));
    shade = mix(shade, 0.15F, cover(lid, blur));
    shade = mix(shade, eye, cover(ellipse(outward, level, face->eye_width, opening), blur));
    if (!face->has_glasses)
        return shade;
    float lens = ellipse(outward, y - 0.02F, 0.23F, 0.16F);
    float frame = lens > 0.012F && fabsf(y + 0.02F) < lens ? fabsf(y + 0.02F) : fabsf(lens);
    return mix(shade, 0.1F, cover(frame - 0.012F, blur));
}

static float paint_nose_and_mouth(const identity *face, const sitting *photo, float x, float y,
                                  float shade)
{
    float blur = photo->blur, below_nose = y - face->nose_length;
    float whiskers = cover(0.08F - below_nose - 0.6F * square(x), 0.12F);
    shade = mix(shade, face->hair_shade, face->beard * whiskers);
    float nostril = ellipse(fabsf(x) - 0.6F * face->nose_width, below_nose, 0.04F, 0.022F);
    shade *= 1 - 0.6F * cover(nostril, blur + 0.015F);

    float width = face->mouth_width + 0.4F * photo->smile, gap = photo->mouth_gap;
    float level = y - face->mouth_level + photo->smile * (square(x / width) - 0.4F);
    shade = mix(shade, face->skin * face->lip_shade,
                cover(ellipse(x, level, width, face->lip_thickness + gap), blur));
    shade = mix(shade, 0.12F, cover(ellipse(x, level, width, 0.01F + gap), blur));
    return gap > 0.015F
               ? mix(shade, 0.85F, cover(ellipse(x, level, 0.7F * width, 0.8F * gap), blur))
               : shade;
}

static float hair_at(const identity *face, float x, float y)
{
    return face->hair_shade * (1 + 0.3F * texture_at(face, 2 * x, 0.3F * y));
}

/* The shoulders, neck, ears and the hair behind the head. */
static float paint_surround(const identity *face, const sitting *photo, float x, float y)
{
    float blur = photo->blur, shade = photo->backdrop;
    float light = photo->ambient + photo->lamp_power * clamp(0.6F + 0.4F * x * photo->lamp_x, 0, 1);
    float ear = ellipse(fabsf(x) - face->head_width, y - 0.13F, 0.08F, 0.19F);
    float hair = ellipse(x, y, face->head_width + face->hair_volume, 0.92F + face->hair_volume);
    shade = mix(shade, 0.8F * face->skin * light, cover(ear, blur));
    shade = mix(shade, hair_at(face, x, y) * light,
                cover(hair, blur) * cover(y - face->hair_length, 0.15F));
    shade = mix(shade, 0.2F * light, cover(ellipse(x, y - 1.7F, 1.3F, 0.65F), blur));
    return mix(shade, 0.65F * face->skin * light,
               cover(ellipse(x, y - 0.8F, 0.58F * face->head_width, 0.65F), blur));
}

static float paint_head(const identity *face, const sitting *photo, float x, float y)
{
    /* Turning the head moves its middle more than its outline. */
    x -= photo->turn * (1 - square(x / face->head_width));
    float shade = face->skin * (1 + 0.07F * texture_at(face, x, y));
    shade = y < 0.23F ? paint_eyes(face, photo, x, y, shade) : shade;
    shade = y > 0 ? paint_nose_and_mouth(face, photo, x, y, shade) : shade;
    float below_hair = y + face->hairline - face->fringe_slant * x - 1.1F * square(square(x));
    shade = mix(shade, hair_at(face, x, y), cover(below_hair, photo->blur + 0.04F));
    return shade * light_at(face, photo, x, y);
}

static float paint(const identity *face, const sitting *photo, float x, float y)
{
    float half_width = face->head_width * (1 - face->jaw_taper * square(clamp(y, 0, 1)));
    float head = cover(ellipse(x, y, half_width, y > 0 ? face->chin : 0.9F), photo->blur);
    return mix(head < 1 ? paint_surround(face, photo, x, y) : 0,
               head > 0 ? paint_head(face, photo, x, y) : 0, head);
}

void synthetic_face(size_t person, size_t photo, size_t width, size_t height, uint64_t seed,
                    uint8_t *pixels)
{
    identity face;
    sitting pose;
    uint64_t person_seed = seed_mix(seed, person);
    random_stream random = {person_seed};
    draw_identity(&random, &face);
    random = (random_stream){seed_mix(person_seed, photo)};
    draw_sitting(&random, &pose);

    float across = 2 / (float)width / pose.zoom, down = 2.4F / (float)height / pose.zoom;
    float cosine = cosf(pose.roll), sine = sinf(pose.roll);
    pose.blur = 1.2F * fmaxf(across, down);
    for (size_t line = 0; line < height; line++)
        for (size_t column = 0; column < width; column++) {
            float x = ((float)column + 0.5F - (float)width / 2) * across + pose.shift_x;
            float y = ((float)line + 0.5F - (float)height / 2) * down + pose.shift_y + 0.05F;
            float shade = paint(&face, &pose, cosine * x + sine * y, cosine * y - sine * x);
            *pixels++ = (uint8_t)clamp(255 * shade + between(&random, -5, 6), 0, 255);
        }
}
