/* Checks on an output path, made before the work that would fill it. */
#pragma once

#include "options.h"

/* In any letter case. */
bool has_ending(const char *path, const char *ending);

/* Fails if the path cannot be written, or if writing it would replace an input. A file inside an
 * input folder counts as one, unless `output_ending` says that it is named like an output. */
FSP_MUST_USE fsp_status destination_check(const char *path, bool output_ending,
                                          const text_list *inputs);
/* The same for a table, which must be .csv, .npy or .npz. */
FSP_MUST_USE fsp_status destination_check_table(const char *path, const text_list *inputs);
/* Fails unless a new folder of this name can be made. */
FSP_MUST_USE fsp_status destination_check_folder(const char *path);
/* Fails if an output is a file that another option names as an input. */
FSP_MUST_USE fsp_status destination_check_options(const arguments *given);
/* Fails if an output is one of the images that were read, wherever a list or a link found it. */
FSP_MUST_USE fsp_status destination_check_read(const arguments *given, const fsp_data *data);
/* As destination_check. It also refuses to replace a file that is named like an image, which may be
 * an input that was left out. */
FSP_MUST_USE fsp_status destination_check_model(const char *path, const text_list *inputs);
