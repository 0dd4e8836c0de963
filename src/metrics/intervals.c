#include "metrics/intervals.h"

#include "metrics/influence.h"

#include <math.h>

/* More degrees of freedom change Student's t by less than 0.2%, and its series takes longer. */
enum { MOST_DEGREES = 1000 };

/* The factor by which the variance between groups underestimates the true one. Groups that both
 * train and test each other add most where models are near chance, since those models learn the
 * data's own noise. The constants come from simulations. */
static double widening(metric_id id, double mean, double overlap)
{
    double near_chance = metrics[id].is_loss ? 0.6 : fmin(2 * (1 - mean), 1);
    return 1.15 + overlap * (0.35 + 0.95 * near_chance);
}

double overlap_of_trials(size_t folds, size_t repeats, double tested_share)
{
    /* How often, in the other repeats, a group tests one that it was tested by. */
    double swaps = (double)(repeats - 1) * tested_share * (1 - tested_share);
    return folds > 1 ? 1 : swaps / (1 + swaps);
}

static double critical_value(size_t count)
{
    return student_critical(0.05, min_size(max_size(count, 2) - 1, MOST_DEGREES));
}

/* With a score near 0 or 1 the rows hardly vary, so their variance alone gives too narrow an
 * interval. This is the rate of errors that `count` samples could all have missed, at 95%
 * confidence. It fades for scores towards the middle, and as errors are seen. */
static double unseen_errors(double share, double count)
{
    double seen = count * fmin(share, 1 - share);
    return (1 - pow(0.025, 1 / count)) * (2 * share - 1) * (2 * share - 1) * exp(-seen / 6);
}

/* unseen_errors for a mean over classes, in which a small class counts as much as a large one: the
 * most that any one class could take from that mean. */
static fsp_status unseen_in_a_class(fsp_run *run, metric_id id, const tested_rows *tested,
                                    double mean, double *most)
{
    const predicted_rows *rows = &tested->all;
    metric_part *recalls;
    double *groups, *group_rows, present = 0;
    TRY_SCRATCH_ZEROS(run, recalls, rows->classes);
    TRY_SCRATCH_ZEROS(run, groups, rows->classes);
    TRY_SCRATCH_ZEROS(run, group_rows, tested->group_count);
    FSP_TRY(metrics[METRIC_BALANCED].tally(run, rows, recalls));
    for (size_t i = 0; i < rows->rows; i++)
        group_rows[tested->groups[i]]++;
    for (size_t i = 0; i < rows->rows; i++)
        groups[rows->truth[i]] += 1 / group_rows[tested->groups[i]];
    *most = 0;
    for (size_t label = 0; label < rows->classes; label++) {
        if (recalls[label].weight == 0)
            continue;
        double share = id == METRIC_AUC ? mean : recalls[label].sum / recalls[label].weight;
        *most = fmax(*most, unseen_errors(share, groups[label]));
        present++;
    }
    *most /= fmax(present, 1);
    return FSP_OK;
}

fsp_status interval_from_rows(fsp_run *run, metric_id id, const tested_rows *tested, double mean,
                              double *ci95)
{
    double *influences, *of_group, groups = (double)tested->group_count, variance = 0, unseen = 0;
    FSP_TRY(metric_influences(run, id, &tested->all, &influences));
    TRY_SCRATCH_ZEROS(run, of_group, tested->group_count);
    for (size_t i = 0; i < tested->all.rows; i++)
        of_group[tested->groups[i]] += influences[i];
    for (size_t group = 0; group < tested->group_count; group++)
        variance += of_group[group] * of_group[group];
    variance *= groups / fmax(groups - 1, 1) * widening(id, mean, tested->overlap);

    if (metrics[id].by_class)
        FSP_TRY(unseen_in_a_class(run, id, tested, mean, &unseen));
    if (!metrics[id].is_loss) /* nor is a share known to less than the step that one row makes */
        unseen = fmax(fmax(unseen, unseen_errors(mean, groups)), 1 / (double)tested->all.rows);
    *ci95 = hypot(critical_value(tested->group_count) * sqrt(variance), unseen);
    return FSP_OK;
}

double interval_from_trials(metric_id id, estimate summary, size_t trials, double tested,
                            double trained)
{
    double ci95 = trials > 1 ? critical_value(trials) * summary.std *
                                   sqrt(1 / (double)trials + tested / trained)
                             : NAN;
    if (metrics[id].is_loss)
        return ci95;
    /* Trials may agree by chance. No interval is narrower than that of their distinct rows. */
    double share = fmin(fmax(summary.mean, 0), 1),
           rows = fmin(tested * (double)trials, tested + trained);
    return fmax(ci95, hypot(1.96 * sqrt(share * (1 - share) / rows), unseen_errors(share, rows)));
}
