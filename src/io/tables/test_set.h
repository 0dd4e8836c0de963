/* A test table is read as the input to a model of its training data would be, so that it cannot
 * guess other roles or types for its columns. */
#pragma once

#include "io/tables/formats.h"

/* If the request's options name training data that came from columns, gives it that data's schema
 * and options with its roles, in scratch. */
FSP_MUST_USE fsp_status test_set_follow_training(fsp_run *run, table_request *request);
