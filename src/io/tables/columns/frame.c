#include "io/tables/columns/frame.h"

#include "base/parallel.h"
#include "base/text.h"
#include "io/tables/columns/given_roles.h"
#include "io/tables/columns/roles.h"
#include "io/tables/columns/samples.h"

typedef struct copying {
    const fsp_frame *frame;
    column_table table;
} copying;

/* The frame's own labels come after its columns. */
static const fsp_column *source_of(const fsp_frame *frame, size_t index)
{
    return index < frame->column_count ? &frame->columns[index] : frame->labels;
}

static fsp_status check_column(fsp_run *run, const fsp_column *source, size_t rows, size_t number)
{
    bool sound = !source->numbers != !source->codes;
    for (size_t k = 0; sound && source->codes && k < source->levels.count; k++)
        sound = source->levels.names && source->levels.names[k];
    for (size_t i = 0; sound && source->codes && i < rows; i++)
        sound = source->codes[i] < 0 || (size_t)source->codes[i] < source->levels.count;
    return sound ? FSP_OK
                 : run_fail(run, FSP_ERROR_USAGE,
                            "column %zu must have numbers, or else codes with a level for each",
                            number);
}

static fsp_status create_columns(fsp_run *run, copying *job)
{
    const fsp_frame *frame = job->frame;
    if (!frame->rows || !frame->column_count || !frame->columns)
        return run_fail(run, FSP_ERROR_DATA, "the frame is empty");
    FSP_TRY(data_check_size(run, frame->rows, frame->column_count));
    FSP_TRY(columns_create(run, NULL, frame->column_count + (frame->labels != NULL), &job->table));
    job->table.named = frame->columns->name != NULL;
    job->table.all_features = frame->all_features;
    job->table.gaps = true;
    for (size_t j = 0; j < job->table.count; j++) {
        const fsp_column *source = source_of(frame, j);
        table_column *target = &job->table.columns[j];
        FSP_TRY(check_column(run, source, frame->rows, j + 1));
        target->name = source->name ? source->name : "";
        target->declared = source->codes && source->category;
        target->type = target->declared ? COLUMN_CATEGORY : COLUMN_UNKNOWN;
    }
    return FSP_OK;
}

/* NULL if it is missing, or says so as a cell of a file would. */
static const char *word_at(const fsp_column *source, size_t row)
{
    if (source->codes[row] < 0)
        return NULL;
    const char *word = source->levels.names[source->codes[row]];
    return cell_is_missing(cell_of(word)) ? NULL : word;
}

static fsp_status copy_rows(fsp_run *run, void *shared, size_t begin, size_t end)
{
    const copying *job = shared;
    const column_table *table = &job->table;
    for (size_t j = 0; j < table->count; j++) {
        const fsp_column *source = source_of(job->frame, j);
        const table_column *target = &table->columns[j];
        for (size_t i = begin; is_read(target) && i < end; i++)
            if (source->numbers)
                table->reals[i * table->width + target->place] = source->numbers[i];
            else
                target->words[i] = word_at(source, i);
    }
    return run_poll(run);
}

static fsp_status give_roles(fsp_run *run, const table_request *request, copying *job)
{
    const fsp_frame *frame = job->frame;
    column_table *table = &job->table;
    if (frame->labels && request->label)
        return run_fail(run, FSP_ERROR_USAGE,
                        "give the labels or the name of their column, not both");
    size_t count = table->count;
    table->count = frame->column_count; /* no option can name the labels that were given */
    FSP_TRY(roles_give(run, request, table));
    table->count = count;
    if (frame->labels)
        table->columns[count - 1].role = ROLE_LABEL;
    for (size_t j = 0; j < count; j++)
        table->columns[j].as_words = source_of(frame, j)->codes != NULL;
    return FSP_OK;
}

fsp_status frame_read(fsp_run *run, const table_request *request, const fsp_frame *frame,
                      fsp_data *data)
{
    enum { BLOCK_ROWS = 64 };
    copying job = {.frame = frame};
    FSP_TRY(create_columns(run, &job));
    FSP_TRY(give_roles(run, request, &job));
    FSP_TRY(columns_add_rows(run, frame->rows, VALUES_REALS, &job.table));
    FSP_TRY(parallel_for(run, frame->rows, max_size(BLOCK_ROWS, grain_for(job.table.count)),
                         copy_rows, &job));
    FSP_TRY(roles_settle(run, request, &job.table));
    FSP_TRY(samples_take(run, request, &job.table, data));
    if (!frame->row_names || data->row_names || job.table.rows_unlabelled)
        return FSP_OK;
    return names_copy(run, &data->memory, frame->row_names, data->rows, &data->row_names);
}
