/* How face models met known people and strangers, over all trials. */
#include "base/sort.h"
#include "eval/trials/sections.h"
#include "face/gallery/threshold.h"
#include "metrics/intervals.h"

static const double curve_rates[] = {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1};

static double share_above(margin_list margins, double threshold)
{
    size_t above = 0;
    for (size_t i = 0; i < margins.count; i++)
        above += margins.values[i] > threshold;
    return (double)above / (double)margins.count;
}

/* Sets `key` to the share of these probes that count, and gives all trials' margins, in scratch. */
static fsp_status describe_share(fsp_run *run, const evaluation *job, size_t pipeline,
                                 probe_kind kind, const char *key, json_t *result,
                                 margin_list *pooled)
{
    size_t trials = job->trials, total = 0;
    for (size_t trial = 0; trial < trials; trial++)
        total += job->records[trial].outcomes[pipeline].margins[kind].count;
    double *shares;
    TRY_SCRATCH(run, shares, trials);
    TRY_SCRATCH(run, pooled->values, total);
    for (size_t trial = 0; trial < trials; trial++) {
        margin_list margins = job->records[trial].outcomes[pipeline].margins[kind];
        shares[trial] = share_above(margins, 0);
        for (size_t i = 0; i < margins.count; i++)
            pooled->values[pooled->count++] = margins.values[i];
    }
    estimate summary = estimate_mean(shares, trials);
    summary.ci95 =
        interval_from_trials(METRIC_ACCURACY, summary, trials, (double)total / (double)trials,
                             (double)job->records->train_rows);
    return document_set(run, result, key,
                        estimate_as_json(METRIC_ACCURACY, summary, shares, trials));
}

/* Moves every trial's threshold by the same amount, until a given share of strangers is named. */
static fsp_status describe_curve(fsp_run *run, margin_list known, margin_list strangers,
                                 json_t *result)
{
    json_t *curve;
    FSP_TRY(document_add_list(run, result, "curve", &curve));
    for (size_t i = 0; i < COUNT_OF(curve_rates); i++) {
        size_t named = (size_t)(curve_rates[i] * (double)strangers.count);
        if (named == 0)
            continue;
        double threshold = named < strangers.count ? select_value(strangers.values, strangers.count,
                                                                  strangers.count - 1 - named)
                                                   : -INFINITY;
        FSP_TRY(document_append(run, curve,
                                json_pack("{sf sf}", "false_accepts", curve_rates[i], "identified",
                                          share_above(known, threshold))));
    }
    return FSP_OK;
}

static fsp_status describe_pipeline(fsp_run *run, const evaluation *job, size_t pipeline,
                                    json_t *result)
{
    json_t *section = json_object();
    margin_list known = {0}, strangers = {0};
    FSP_TRY(document_set(run, result, "open_set", section));
    FSP_TRY(describe_share(run, job, pipeline, PROBE_KNOWN, "identified", section, &known));
    FSP_TRY(
        describe_share(run, job, pipeline, PROBE_STRANGER, "false_accepts", section, &strangers));
    return describe_curve(run, known, strangers, section);
}

fsp_status describe_open_set(fsp_run *run, const evaluation *job, json_t *document)
{
    for (size_t i = 0; i < job->pipelines; i++) {
        arena mark = run->scratch;
        FSP_TRY(describe_pipeline(run, job, i,
                                  json_array_get(json_object_get(document, "results"), i)));
        arena_rewind(&run->scratch, mark);
    }
    double rate = job->options.false_accept != 0 ? job->options.false_accept : DEFAULT_FALSE_ACCEPT;
    return document_set(
        run, document, "strangers",
        json_pack("{sI sf}", "people", (json_int_t)job->options.strangers, "false_accept", rate));
}
