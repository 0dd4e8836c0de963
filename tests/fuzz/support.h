/* What the fuzz targets share. A target defines fuzz_one, and any refusal of its input is fine. */
#pragma once

#include "io/images/format.h"
#include "io/tables/formats.h"

/* The run has one thread, and its context cancels calls that take long. */
FSP_MUST_USE fsp_status fuzz_one(fsp_run *run, byte_span input);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* The path of a file in memory, which holds `content` until the next call. */
const char *fuzz_file(byte_span content);

/* Random changes to a zip die at its checksums. So an input of entries, each after a line
 * "@@@ NAME", is packed into a sound zip in scratch. Any other input stays as it is. */
FSP_MUST_USE fsp_status fuzz_pack(fsp_run *run, byte_span input, byte_span *file);

/* Twelve 8x8 images in three classes. */
const fsp_data *fuzz_images(fsp_run *run);

/* Describes a model and applies it to data. */
void fuzz_use_model(fsp_run *run, const fsp_model *model, const fsp_data *data);

/* Reads a table as training data and as probes. */
typedef fsp_status (*table_reader)(fsp_run *run, const table_request *request, fsp_data *data);
FSP_MUST_USE fsp_status fuzz_table(fsp_run *run, byte_span file, table_reader read,
                                   const fsp_load_options *options);
