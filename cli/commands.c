#include "command.h"
#include "spelling.h"
#include "terminal/console.h"

#include <string.h>

extern const command train_command, predict_command, enroll_command, forget_command, verify_command,
    evaluate_command, select_command, transform_command, inspect_command, reproduce_command,
    detect_command, cluster_command, stages_command, models_command, compare_command, embed_command;

const command *const commands[] = {
    &train_command,
    &predict_command,
    &enroll_command,
    &forget_command,
    &verify_command,
    &compare_command,
    &detect_command,
    &embed_command,
    &cluster_command,
    &evaluate_command,
    &select_command,
    &transform_command,
    &inspect_command,
    &reproduce_command,
    &stages_command,
    &models_command,
    NULL,
};

const command *command_find(const char *name)
{
    spelling guess = spelling_of(name, strlen(name));
    for (const command *const *one = commands; *one; one++) {
        if (strcmp((*one)->name, name) == 0)
            return *one;
        spelling_consider(&guess, (*one)->name);
    }
    if (name[0] == '-')
        fail(FSP_ERROR_USAGE, "the command comes first, before '%s'", name);
    else if (guess.nearest)
        fail(FSP_ERROR_USAGE, "unknown command '%s'; did you mean '%s'?", name, guess.nearest);
    else
        fail(FSP_ERROR_USAGE, "unknown command '%s'", name);
    return NULL;
}
