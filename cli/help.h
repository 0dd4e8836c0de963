#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "command.h"

void help_overview(void);
void help_command(const command *chosen);
void help_version(void);

#endif
