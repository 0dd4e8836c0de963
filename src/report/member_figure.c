/* Which members of a blend won. */
#include "base/sort.h"
#include "report/stage_figures.h"

static void say_favoured(page *out, const stage_view *view)
{
    const fsp_state *state = &view->link->state;
    for (size_t label = 0; state->class_factors && label < state->classes; label++)
        if (state->class_factors[label] != 1)
            page_paragraph(out,
                           "“%s” is rare, so its probability counts %.1f times when a class is "
                           "named. The probabilities themselves stay as they are.",
                           view->model->class_names[label], state->class_factors[label]);
}

fsp_status member_figure(fsp_run *run, page *out, const stage_view *view)
{
    const fsp_state *state = &view->link->state;
    size_t count = state->members.count;
    const double *weights = reals_named(state, "weights", count, 1);
    const double *losses = reals_named(state, "log_losses", count, 1);
    if (!view->link->step->stage->chooses_members || !weights || !losses)
        return FSP_OK;
    ranked *order;
    FSP_TRY(rank_by_score(run, weights, count, &order));
    page_paragraph(
        out,
        "%s: the members of %s, weighted by their log loss in cross-validation within the "
        "training data. That loss guided the weights, and is no estimate for new data.",
        view->name, view->link->step->stage->name);
    page_table(out, "crr", "Member|Weight (%)|Inner log loss");
    for (const ranked *member = order; member < order + count; member++) {
        page_cell(out, "%s", state->members.chains[member->index].text);
        page_cell(out, member->score > 0 ? "%.0f" : "left out", 100 * member->score);
        page_cell(out, "%.3f", losses[member->index]);
    }
    page_table_end(out);
    say_favoured(out, view);
    return FSP_OK;
}
