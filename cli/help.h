#pragma once

#include "command.h"

void help_overview(void);
void help_command(const command *chosen);
void help_version(void);
