/* A committee of M pipelines. With p the mean of the members' scores for a class and v the number
 * of members that predict it, the class scores p by confidence, and (v + p) / (M + 1) by majority.
 * Two classes' p differ by less than one vote, so p only settles ties. */
#include "metrics/metrics.h"
#include "pipeline/interface/stage.h"

#include <string.h>

typedef enum voting_rule { BY_MAJORITY, BY_CONFIDENCE } voting_rule;

typedef struct vote_params {
    voting_rule rule;
} vote_params;

static const param entries[] = {
    {PARAM(vote_params, rule, PARAM_CHOICE), .default_text = "majority",
     .choices = (const char *const[]){"majority", "confidence", NULL},
     .help = "A vote each, with ties settled by summed confidence, or summed confidence alone"},
    {0},
};

static void add_ballots(voting_rule rule, const fsp_data *ballots, double members, double *scores)
{
    size_t classes = ballots->features;
    double vote = rule == BY_MAJORITY ? 1 / (members + 1) : 0;
    double share = (rule == BY_MAJORITY ? vote : 1) / members;
    for (size_t row = 0; row < ballots->rows; row++, scores += classes) {
        const double *ballot = ballots->reals + row * classes;
        for (size_t label = 0; label < classes; label++)
            scores[label] += share * ballot[label];
        scores[best_class(ballot, classes).nearest] += vote;
    }
}

static fsp_status apply(fsp_run *run, const void *params, const fsp_state *state,
                        const fsp_data *input, fsp_data *output)
{
    const stage_members *members = &state->members;
    double *scores;
    FSP_TRY(data_add_reals(run, output, &scores));
    memset(scores, 0, output->rows * output->features * sizeof *scores);
    for (size_t i = 0; i < members->count; i++) {
        arena mark = run->scratch;
        fsp_data ballots;
        FSP_TRY(members->apply(run, members, i, input, &ballots));
        add_ballots(((const vote_params *)params)->rule, &ballots, (double)members->count, scores);
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

const fsp_stage vote_stage = {
    .name = "vote",
    .summary = "Classify by a vote of pipelines in brackets: vote([lda | knn], [tree])",
    .role = STAGE_CLASSIFY,
    .needs = FSP_NEEDS_LABELS | FSP_NEEDS_CLASSIFIERS,
    .takes = TAKES_CATEGORIES,
    .fills_missing = true, /* each member does, or refuses them itself */
    .takes_members = true,
    .params = &(const param_table){sizeof(vote_params), entries},
    .apply = apply,
};
