#include "methods/project/units.h"

const char *const scale_choices[] = {"auto", "columns", "none", NULL};

fsp_status fit_by_scale(fsp_run *run, scaled_fit method, const stage_candidate *candidates,
                        size_t count, const fsp_data *train)
{
    stage_candidate *alike;
    TRY_SCRATCH(run, alike, count);
    scale_choice usual = data_has_one_unit(train) ? SCALE_NONE : SCALE_COLUMNS;
    for (scale_choice wanted = SCALE_COLUMNS; wanted <= SCALE_NONE; wanted++) {
        size_t found = 0;
        for (size_t i = 0; i < count; i++) {
            scale_choice choice = method.choice(candidates[i].params);
            if ((choice == SCALE_AUTO ? usual : choice) == wanted)
                alike[found++] = candidates[i];
        }
        if (!found)
            continue;
        arena mark = run->scratch;
        progress_scope outer = progress_enter(run, (double)found / (double)count);
        FSP_TRY(method.fit(run, alike, found, train, wanted == SCALE_COLUMNS));
        FSP_TRY(progress_leave(run, outer));
        arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}
