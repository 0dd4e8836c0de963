#include "ranks.h"

fsp_status ranks_check_command(const command *chosen)
{
    if (chosen->takes & CHECKPOINT_OPTIONS)
        return FSP_OK;
    return fail(FSP_ERROR_USAGE, "only evaluate and reproduce run on ranks; use 'facespace %s'",
                chosen->name);
}
