/* A photo with one face needs no choice, and those photos make a gallery. In a photo with several,
 * a face that this gallery names as someone else is passed over. Of the rest, the subject is the
 * one that agrees with the person. If the gallery lacks the person, or has only an odd photo that
 * agrees with none, it is the face that recurs in most of their photos, and of equals the most
 * prominent. */
#include "face/enrolment/subjects.h"

#include "face/gallery/arrays.h"

#include <math.h>

enum { MOST_SEEDS = 3 };

/* The shares of photos in which a bystander may pass for the person, and the person for another. */
static const double bystander_rate = 0.03, mistaken_rate = 0.001;
static const double clear_lead = 1.3;        /* as a ratio, of prominence or of photos */
static const double prominence_weight = 0.1; /* in score, for each factor of e */

typedef enum verdict { GUESSED, NO_MATCH, PROMINENT, AGREES, ALONE, VERDICTS } verdict;

typedef struct photo {
    size_t first, count; /* rows */
    size_t subject;
    verdict reason;
} photo;

typedef struct choosing {
    const fsp_data *faces;
    const face_standing *standings;
    photo *photos;
    size_t count;
    size_t *known;       /* for each class: its photos with one face */
    bool *someone_else;  /* for each row */
    fsp_prediction *own; /* for each row: its match with the person, or with a seed */
} choosing;

/* Fits a gallery in scratch. With `apart`, each row is a person. */
static fsp_status learn(fsp_run *run, const fsp_data *faces, const size_t *rows, size_t count,
                        bool apart, fsp_state *gallery)
{
    fsp_data train;
    gallery_vectors vectors;
    FSP_TRY(data_take_rows(run, faces, rows, count, &train));
    if (apart) {
        int32_t *labels;
        TRY_SCRATCH(run, labels, count);
        for (size_t i = 0; i < count; i++)
            labels[i] = (int32_t)i;
        train.labels = labels;
        train.classes = count;
    }
    FSP_TRY(gallery_vectors_of(run, &train, true, &vectors));
    *gallery = (fsp_state){.input = data_form_of(&train), .classes = train.classes};
    fsp_status status = gallery_learn(run, &train, vectors, gallery);
    arena_move(&run->scratch, &gallery->memory);
    return status;
}

/* In scratch. */
static fsp_status take_faces(fsp_run *run, const choosing *job, photo *const *photos, size_t count,
                             size_t **rows, fsp_data *faces)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += photos[i]->count;
    TRY_SCRATCH(run, *rows, total);
    for (size_t i = 0, at = 0; i < count; i++)
        for (size_t face = 0; face < photos[i]->count; face++)
            (*rows)[at++] = photos[i]->first + face;
    return data_take_rows(run, job->faces, *rows, total, faces);
}

/* The face of a photo that is that person of the gallery, or NOBODY. */
static size_t agreeing_face(const choosing *job, const fsp_state *gallery, const photo *one,
                            int32_t label)
{
    const gallery_settings *settings = state_values(gallery, "settings");
    double threshold = threshold_at(settings->strangers, one->count, bystander_rate);
    double best = -INFINITY;
    size_t found = NOBODY;
    for (size_t row = one->first; row < one->first + one->count; row++) {
        fsp_prediction match = job->own[row];
        double merit = match.score + prominence_weight * log(job->standings[row].prominence);
        if (!job->someone_else[row] && match.nearest == label && match.score > threshold &&
            merit > best) {
            best = merit;
            found = row;
        }
    }
    return found;
}

static void settle(photo *one, size_t subject)
{
    one->subject = subject;
    one->reason = subject == NOBODY ? NO_MATCH : AGREES;
}

static fsp_status choose_by_gallery(fsp_run *run, choosing *job, photo *const *crowded,
                                    size_t count)
{
    const int32_t *labels = job->faces->labels;
    size_t *rows, alone = 0;
    TRY_SCRATCH(run, rows, job->count);
    for (const photo *one = job->photos; one < job->photos + job->count; one++)
        if (one->count == 1) {
            rows[alone++] = one->first;
            job->known[labels[one->first]]++;
        }
    if (!alone)
        return FSP_OK;
    fsp_state gallery;
    fsp_data probes;
    fsp_prediction *matches;
    FSP_TRY(learn(run, job->faces, rows, alone, false, &gallery));
    FSP_TRY(take_faces(run, job, crowded, count, &rows, &probes));
    TRY_SCRATCH(run, matches, probes.rows);
    FSP_TRY(gallery_match(run, &gallery, &probes, false, matches, NULL));
    double threshold = gallery_threshold(&gallery, mistaken_rate);
    for (size_t i = 0; i < probes.rows; i++) {
        job->someone_else[rows[i]] =
            matches[i].nearest != probes.labels[i] && matches[i].score > threshold;
        matches[i].nearest = probes.labels[i];
    }
    FSP_TRY(gallery_match(run, &gallery, &probes, true, matches, NULL));
    for (size_t i = 0; i < probes.rows; i++)
        job->own[rows[i]] = matches[i];
    for (size_t i = 0; i < count; i++) {
        int32_t label = labels[crowded[i]->first];
        if (job->known[label])
            settle(crowded[i], agreeing_face(job, &gallery, crowded[i], label));
    }
    return FSP_OK;
}

/* A face of a seed photo, and how it recurs in the person's photos. */
typedef struct claim {
    size_t *subjects; /* in each photo, or NOBODY */
    size_t photos;
    double prominence; /* the mean of the logarithms */
    bool someone_else;
} claim;

static bool is_stronger(claim a, claim b)
{
    if (a.someone_else != b.someone_else)
        return b.someone_else;
    return a.photos != b.photos ? a.photos > b.photos : a.prominence > b.prominence;
}

/* Matches all of a person's faces with those of one photo. */
static fsp_status match_with_seed(fsp_run *run, choosing *job, photo *const *photos, size_t count,
                                  size_t seed, fsp_state *gallery)
{
    size_t *rows;
    fsp_data faces;
    fsp_prediction *matches;
    FSP_TRY(take_faces(run, job, photos + seed, 1, &rows, &faces));
    FSP_TRY(learn(run, job->faces, rows, faces.rows, true, gallery));
    FSP_TRY(take_faces(run, job, photos, count, &rows, &faces));
    TRY_SCRATCH(run, matches, faces.rows);
    FSP_TRY(gallery_match(run, gallery, &faces, false, matches, NULL));
    for (size_t i = 0; i < faces.rows; i++)
        job->own[rows[i]] = matches[i];
    return FSP_OK;
}

/* The two strongest claims among the faces of one photo. */
static fsp_status try_seed(fsp_run *run, choosing *job, photo *const *photos, size_t count,
                           size_t seed, claim *best, claim *second)
{
    fsp_state gallery = {0};
    if (count > 1)
        FSP_TRY(match_with_seed(run, job, photos, count, seed, &gallery));
    *best = *second = (claim){.someone_else = true};
    for (size_t face = 0; face < photos[seed]->count; face++) {
        size_t row = photos[seed]->first + face;
        claim next = {.someone_else = job->someone_else[row]};
        TRY_SCRATCH(run, next.subjects, count);
        for (size_t i = 0; i < count; i++) {
            next.subjects[i] =
                i == seed ? row : agreeing_face(job, &gallery, photos[i], (int32_t)face);
            if (next.subjects[i] == NOBODY)
                continue;
            next.photos++;
            next.prominence += log(job->standings[next.subjects[i]].prominence);
        }
        next.prominence /= (double)next.photos;
        if (face == 0 || is_stronger(next, *best)) {
            *second = *best;
            *best = next;
        } else if (is_stronger(next, *second)) {
            *second = next;
        }
    }
    return FSP_OK;
}

static verdict reason_for(claim best, claim second)
{
    if (best.someone_else)
        return GUESSED;
    /* A lead of one photo in many may only be a match that was missed. */
    if (best.photos > 1 &&
        (second.someone_else || (double)best.photos > clear_lead * (double)second.photos))
        return AGREES;
    if (best.prominence > second.prominence + log(clear_lead))
        return PROMINENT;
    return second.someone_else ? AGREES : GUESSED;
}

/* One photo may lack the person, so several are tried as the seed. */
static fsp_status choose_by_recurrence(fsp_run *run, choosing *job, photo *const *photos,
                                       size_t count)
{
    arena mark = run->scratch;
    claim best, second;
    FSP_TRY(try_seed(run, job, photos, count, 0, &best, &second));
    for (size_t seed = 1; seed < min_size(count, MOST_SEEDS) && best.photos < count; seed++) {
        claim other, its_second;
        FSP_TRY(try_seed(run, job, photos, count, seed, &other, &its_second));
        if (is_stronger(other, best)) {
            best = other;
            second = its_second;
        }
    }
    /* Photos of the person alone outweigh a face that does not clearly recur in more. */
    size_t alone = job->known[job->faces->labels[photos[0]->first]];
    bool stands = !alone || (best.photos > alone && reason_for(best, second) == AGREES);
    for (size_t i = 0; stands && best.subjects && i < count; i++) {
        settle(photos[i], best.subjects[i]);
        if (best.subjects[i] != NOBODY)
            photos[i]->reason = reason_for(best, second);
    }
    arena_rewind(&run->scratch, mark);
    return run_poll(run);
}

static fsp_status choose(fsp_run *run, choosing *job)
{
    photo **crowded;
    size_t count = 0;
    TRY_SCRATCH(run, crowded, job->count);
    for (photo *one = job->photos; one < job->photos + job->count; one++)
        if (one->count > 1)
            crowded[count++] = one;
    if (!count)
        return FSP_OK;
    TRY_SCRATCH_ZEROS(run, job->known, job->faces->classes);
    TRY_SCRATCH_ZEROS(run, job->someone_else, job->faces->rows);
    TRY_SCRATCH(run, job->own, job->faces->rows);
    FSP_TRY(choose_by_gallery(run, job, crowded, count));
    /* The loaders list each person's photos together. */
    const int32_t *labels = job->faces->labels;
    for (size_t first = 0, end = 0; first < count; first = end) {
        int32_t label = labels[crowded[first]->first];
        bool matched = false;
        for (; end < count && labels[crowded[end]->first] == label; end++)
            matched |= crowded[end]->reason == AGREES;
        if (!matched && end - first > job->known[label])
            FSP_TRY(choose_by_recurrence(run, job, crowded + first, end - first));
    }
    return FSP_OK;
}

static void warn_of(fsp_run *run, const choosing *job, const photo *one)
{
    const char *path = job->faces->row_names[one->first];
    const char *name = job->faces->class_names[job->faces->labels[one->first]];
    if (one->reason == NO_MATCH) {
        run_warn(run,
                 "%s: none of its %zu faces agrees with the other photos of '%s', so it is "
                 "left out; crop it to the person to use it",
                 path, one->count, name);
        return;
    }
    static const char *const reasons[] = {
        [GUESSED] = "which is a guess; crop the photo, or add one of the person alone",
        [PROMINENT] = "as it is the most prominent",
        [AGREES] = "as it fits the other photos"};
    fsp_face box = job->standings[one->subject].box;
    run_warn(run, "%s: %zu faces found; the one at %dx%d+%d+%d is taken for '%s', %s", path,
             one->count, box.width, box.height, box.x, box.y, name, reasons[one->reason]);
}

/* Only so many warnings are shown, so the gravest come first, after their counts. */
static void warn(fsp_run *run, const choosing *job)
{
    size_t counts[VERDICTS] = {0};
    for (size_t i = 0; i < job->count; i++)
        counts[job->photos[i].reason]++;
    if (counts[GUESSED] + counts[NO_MATCH] > 1)
        run_warn(run, "of the photos with several faces, left out: %zu; guessed at: %zu",
                 counts[NO_MATCH], counts[GUESSED]);
    for (verdict reason = GUESSED; reason < ALONE; reason++)
        for (size_t i = 0; i < job->count; i++)
            if (job->photos[i].reason == reason)
                warn_of(run, job, &job->photos[i]);
}

fsp_status subjects_choose(fsp_run *run, const fsp_data *faces, const face_standing *standings,
                           size_t **rows, size_t *count)
{
    TRY_SCRATCH(run, *rows, faces->rows);
    arena mark = run->scratch;
    choosing job = {.faces = faces, .standings = standings};
    TRY_SCRATCH(run, job.photos, faces->rows);
    for (size_t row = 0; row < faces->rows; row++)
        if (standings[row].rank == 0)
            job.photos[job.count++] = (photo){row, 1, row, ALONE};
        else
            job.photos[job.count - 1].count++;
    progress_scope outer = progress_enter(run, 0);
    FSP_TRY(choose(run, &job));
    FSP_TRY(progress_leave(run, outer));
    warn(run, &job);
    *count = 0;
    for (size_t i = 0; i < job.count; i++)
        if (job.photos[i].subject != NOBODY)
            (*rows)[(*count)++] = job.photos[i].subject;
    arena_rewind(&run->scratch, mark);
    return FSP_OK;
}

/* For each face, in scratch, its photo's value; NULL if the photos have none. */
static fsp_status spread(fsp_run *run, const fsp_data *faces, const face_standing *standings,
                         const int32_t *of_photos, const int32_t **of_faces)
{
    if (!of_photos)
        return FSP_OK;
    int32_t *values;
    TRY_SCRATCH(run, values, faces->rows);
    for (size_t row = 0, photos = 0; row < faces->rows; row++) {
        photos += standings[row].rank == 0;
        values[row] = of_photos[photos - 1];
    }
    *of_faces = values;
    return FSP_OK;
}

fsp_status subjects_for_training(fsp_run *run, const fsp_data **data)
{
    const fsp_data *photos = *data, *all = photo_facts_of(photos).all_faces;
    const face_standing *standings = all ? photo_facts_of(all).standings : NULL;
    if (!standings)
        return FSP_OK;
    fsp_data faces = *all, *subjects;
    faces.classes = photos->classes;
    faces.class_names = photos->class_names;
    FSP_TRY(spread(run, all, standings, photos->labels, &faces.labels));
    FSP_TRY(spread(run, all, standings, photos->groups, &faces.groups));
    size_t *rows, count;
    photo_facts *facts;
    FSP_TRY(subjects_choose(run, &faces, standings, &rows, &count));
    TRY_SCRATCH(run, subjects, 1);
    FSP_TRY(data_take_rows(run, &faces, rows, count, subjects));
    TRY_SCRATCH_ZEROS(run, facts, 1);
    facts->framing = photo_facts_of(photos).framing;
    facts->without_network = photo_facts_of(photos).without_network;
    subjects->attachment = facts;
    *data = subjects;
    return FSP_OK;
}

void subjects_warn_of_testing(fsp_run *run, const fsp_data *data)
{
    const fsp_data *all = data ? photo_facts_of(data).all_faces : NULL;
    const face_standing *standings = all ? photo_facts_of(all).standings : NULL;
    size_t count = 0, example = 0;
    for (size_t row = 0; standings && row < all->rows; row++)
        if (standings[row].rank == 1 && count++ == 0)
            example = row;
    if (count)
        run_warn(run,
                 "photos with several faces: %zu, such as %s; none is left out, and the most "
                 "prominent face is used",
                 count, all->row_names[example]);
}
