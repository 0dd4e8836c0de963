#include "io/tables/columns/summary.h"

#include "base/text.h"
#include "io/tables/notes.h"

enum { MOST_LISTED = 5 };

static const char *const reasons[ROLE_REASONS] = {[BY_NAME] = "its name",
                                                  [BY_FORMAT] = "the file says so",
                                                  [BY_MODEL] = "not needed",
                                                  [BY_WORDS] = "words that repeat",
                                                  [BY_COUNTING] = "it counts the rows",
                                                  [BY_REPEATING] = "an id that repeats",
                                                  [BY_DIFFERING] = "text that nearly all differs",
                                                  [BY_DATES] = "dates or times",
                                                  [BY_EMPTINESS] = "empty",
                                                  [BY_PIXELS] = "beside the pixels"};

/* The parts of a summary, in their order. One without a reason takes the columns that are left. */
static const struct {
    column_role role;
    role_reason reason;
    const char *note, *heading;
} parts[] = {{ROLE_LABEL, ROLE_REASONS, "label", "labels from "},
             {ROLE_GROUP, BY_REPEATING, "group", "groups from an id that repeats: "},
             {ROLE_GROUP, ROLE_REASONS, "group", "groups from "},
             {ROLE_WEIGHT, ROLE_REASONS, "weight", "weights from "},
             {ROLE_FEATURE, ROLE_REASONS, "category", "categories: "},
             {ROLE_ID, ROLE_REASONS, "id", "set aside as ids: "},
             {ROLE_IGNORED, BY_DIFFERING, "ignored", "set aside as text that nearly all differs: "},
             {ROLE_IGNORED, BY_DATES, "ignored", "set aside as dates or times: "},
             {ROLE_IGNORED, BY_EMPTINESS, "ignored", "empty: "},
             {ROLE_IGNORED, ROLE_REASONS, "ignored", "not used: "}};

/* Past the last part if the column is not worth a mention. */
static size_t part_of(const column_table *table, const table_column *source, const fsp_data *data)
{
    if ((source->role == ROLE_FEATURE && source->type != COLUMN_CATEGORY) ||
        (source->role == ROLE_LABEL && !data->labels) ||
        (source->role != ROLE_LABEL && table->turned && source == table->columns))
        return COUNT_OF(parts);
    size_t k = 0;
    while (k < COUNT_OF(parts) &&
           (parts[k].role != source->role ||
            (parts[k].reason != ROLE_REASONS && parts[k].reason != source->reason)))
        k++;
    return k;
}

static fsp_status write_notes(fsp_run *run, const column_table *table, fsp_data *data)
{
    size_t count = 0;
    for (const table_column *next = table->columns; next < columns_end(table); next++)
        count += part_of(table, next, data) < COUNT_OF(parts);
    data_note *notes;
    TRY_ALLOC(run, &data->memory, notes, count);
    data->notes = notes;
    data->note_count = count;
    for (size_t j = 0; j < table->count; j++) {
        const table_column *next = &table->columns[j];
        size_t part = part_of(table, next, data);
        if (part == COUNT_OF(parts))
            continue;
        *notes = (data_note){.role = parts[part].note, .reason = reasons[next->reason]};
        TRY_POINTER(notes->column, *next->name ? text_format(run, &data->memory, "%s", next->name)
                                               : text_format(run, &data->memory, "%zu", j + 1));
        notes++;
    }
    return FSP_OK;
}

static fsp_status write_part(fsp_run *run, const column_table *table, const fsp_data *data,
                             size_t part, text_builder *text)
{
    size_t count = 0;
    for (const table_column *next = table->columns; next < columns_end(table); next++) {
        if (next->role != parts[part].role || part_of(table, next, data) != part ||
            count++ >= MOST_LISTED)
            continue;
        FSP_TRY(text_append(run, text, "%s%s%s",
                            count > 1      ? ", "
                            : text->length ? "; "
                                           : "",
                            count > 1 ? "" : parts[part].heading,
                            column_title(table, next).characters));
    }
    return count > MOST_LISTED ? text_append(run, text, " and %zu more", count - MOST_LISTED)
                               : FSP_OK;
}

fsp_status columns_summarise(fsp_run *run, const column_table *table, const char *start,
                             size_t missing, fsp_data *data)
{
    FSP_TRY(write_notes(run, table, data));
    text_builder text = text_in(&data->memory);
    data->summary = start ? start : "";
    const char *turned = "samples from the columns";
    if (table->turned)
        FSP_TRY(notes_add(run, (data_note){NULL, "samples", turned}, turned, data));
    FSP_TRY(text_append(run, &text, "%s", data->summary));
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        FSP_TRY(write_part(run, table, data, part, &text));
    if (missing && !table->in_parts)
        FSP_TRY(text_append(run, &text, "%s%zu missing value%s", text.length ? "; " : "", missing,
                            missing == 1 ? "" : "s"));
    data->summary = text.characters;
    if (!table->rows_unlabelled)
        return FSP_OK;
    const char *dropped;
    TRY_POINTER(dropped,
                text_format(run, &data->memory, "left out %zu row%s without a label",
                            table->rows_unlabelled, table->rows_unlabelled == 1 ? "" : "s"));
    return notes_add(run, (data_note){NULL, "rows", dropped}, dropped, data);
}
