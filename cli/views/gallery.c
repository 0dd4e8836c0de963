#include "views/gallery.h"

#include "terminal/console.h"
#include "views/result.h"

#include <math.h>
#include <string.h>

enum { POOR_SHOWN = 10 };

static void print_vectors(const json_t *model, const json_t *gallery, bool images)
{
    double adapted = round(percent_at(gallery, "adapted_weight"));
    const char *network = text_at(model, "network"); /* NAME:SHA256 */
    if (!images)
        print_line("Vectors: the rows count %g%% as they are, and %g%% adapted to these people",
                   100 - adapted, adapted);
    else if (*network)
        print_line("Vectors: the network %.*s counts %g%%, and the descriptors %g%%",
                   (int)strcspn(network, ":"), network, 100 - adapted, adapted);
    else
        print_line("Vectors: descriptors alone, with no network");
}

static void print_rates(const json_t *gallery, bool images)
{
    double rate = number_at(gallery, "false_accept"), named = percent_at(gallery, "expected_named");
    if (rate < 1)
        print_line("Strangers: unknown below a score of %.3g, set to name at most %g%% of them",
                   number_at(gallery, "threshold"), 100 * rate);
    else
        print_line("Strangers: all are named, as the false-accept rate is 100%%");
    const char *known = images ? "Known faces" : "Known people's samples";
    /* An estimate never promises all. */
    if (isnan(named))
        print_line("%s: too few %s each to tell how many will be named", known,
                   images ? "photos" : "samples");
    else
        print_line("%s: about %.0f%% will probably be named", known, fmin(named, 99));
}

static void print_poor(const json_t *gallery, const char *sample)
{
    size_t count = length_at(gallery, "poor");
    if (count)
        print_line("Poor %ss: these people would often be unknown; enroll more or better ones",
                   sample);
    for (size_t i = 0; i < count && i < POOR_SHOWN; i++) {
        const json_t *person = item_at(gallery, "poor", i);
        print_line("  %s: %zu of %zu not recognised from the others", text_at(person, "name"),
                   count_at(person, "refused"), count_at(person, "tried"));
    }
    if (count > POOR_SHOWN)
        print_line("  and %zu more, whom 'facespace inspect --json' lists", count - POOR_SHOWN);
}

void gallery_view(const json_t *model)
{
    const json_t *gallery = json_object_get(model, "gallery");
    if (!json_is_object(gallery))
        return;
    bool images = json_is_object(json_object_get(model, "image"));
    bool detected = json_is_true(json_object_get(json_object_get(model, "framing"), "detected"));
    const char *sample = images ? "photo" : "sample";
    size_t samples = count_at(model, "samples"), people = count_at(model, "classes");
    print_line("Gallery: %zu %s%s of %zu %s", samples, sample, samples == 1 ? "" : "s", people,
               people == 1 ? "person" : "people");
    if (images)
        print_line("Framing: %s", detected ? "faces are detected in each photo and aligned"
                                           : "each photo is taken as a crop of one face");
    print_vectors(model, gallery, images);
    print_rates(gallery, images);
    print_poor(gallery, sample);
    if (*text_at(gallery, "note"))
        print_line("Note: %s", text_at(gallery, "note"));
}
