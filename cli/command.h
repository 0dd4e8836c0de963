/* A command is one descriptor. A new one is its file in commands/ and a line in commands.c. */
#pragma once

#include "facespace.h"

typedef struct session session;

typedef struct command {
    const char *name;
    const char *synopsis; /* what follows the name */
    const char *summary, *details, *examples;
    size_t fewest_operands, most_operands;
    uint64_t takes, needs, once; /* sets of options; `once` narrows those that may repeat */
    fsp_status (*run)(session *);
} command;

#define ANY_NUMBER SIZE_MAX

extern const command *const commands[]; /* ends with NULL */

/* NULL, after a message, if there is none of that name. */
const command *command_find(const char *name);
